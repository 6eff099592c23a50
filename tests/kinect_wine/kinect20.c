/* A stand-in for Kinect20.dll. It plays back the file named by KINECT_MOMENTS, and counts the
 * objects that are alive and the calls that break COM's rules.
 *
 * Each table has the methods in the order of the SDK's type library. One that bioview has no
 * reason to call counts as a misuse, so a call through the wrong slot cannot pass unnoticed.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define EXPORT __declspec(dllexport)
enum { BODIES = 6, JOINTS = 25, HAND_RIGHT = 11, WIDTH = 1920, HEIGHT = 1080, BGRA = 3 };

#pragma pack(push, 1)
typedef struct { float x, y, z; } Point;
typedef struct { float x, y; } Pixel;
typedef struct { int32_t type; Point position; int32_t state; } Joint;
typedef struct { uint64_t id; uint32_t tracked, clipped; Joint joints[JOINTS]; } Body;
typedef struct { int64_t ticks; int32_t away_ms; float floor[4]; Body bodies[BODIES]; } Moment;
#pragma pack(pop)

typedef struct { void **table; long references; const void *data; } Object;

static Moment *moments;
static long moment_count, next_moment, alive, misuses, is_open;
static ULONGLONG back_at_ms;
static Object *held_body_frame, *held_colour_frame;

/* IUnknown. Objects are never freed, so that a release too many can be counted. */

static HRESULT make(void **table, const void *data, Object **out) {
    *out = malloc(sizeof(Object));
    **out = (Object){table, 1, data};
    alive++;
    return S_OK;
}
static HRESULT unused(void) { misuses++; return E_NOTIMPL; }
static ULONG add_ref(Object *self) { misuses += self->references <= 0; return ++self->references; }
static ULONG release(Object *self) {
    if (self->references <= 0) { misuses++; return 0; }
    alive -= self->references == 1;
    return --self->references;
}
static const void *data_of(Object *self) { misuses += self->references <= 0; return self->data; }
static int is_held(Object *frame) { return frame && frame->references > 0; }
/* After every failed call, ctypes asks the object for ISupportErrorInfo. */
static HRESULT query(Object *self, const GUID *id, void **out) { *out = NULL; return E_NOINTERFACE; }
#define UNKNOWN query, add_ref, release
#define EVENTS unused, unused, unused /* Subscribe, Unsubscribe, GetEventData */

/* IBody */

#define BODY ((const Body *)data_of(self))
static HRESULT body_joints(Object *self, UINT capacity, Joint *out) {
    if (capacity != JOINTS) return E_INVALIDARG;
    memcpy(out, BODY->joints, sizeof BODY->joints);
    return S_OK;
}
static HRESULT body_clipped(Object *self, DWORD *out) { *out = BODY->clipped; return S_OK; }
static HRESULT body_id(Object *self, UINT64 *out) { *out = BODY->id; return S_OK; }
static HRESULT body_tracked(Object *self, BOOLEAN *out) { *out = BODY->tracked; return S_OK; }
static void *body_table[] = {
    UNKNOWN, body_joints, unused /* orientations */, unused /* engaged */,
    unused, unused, unused /* detection results */, unused, unused, unused, unused /* hands */,
    body_clipped, body_id, body_tracked, unused /* restricted */, unused, unused /* lean */};

/* IBodyFrame, its reader and its source */

#define MOMENT ((const Moment *)data_of(self))
static HRESULT frame_bodies(Object *self, UINT capacity, Object **slots) {
    if (capacity != BODIES) return E_INVALIDARG;
    for (int i = 0; i < BODIES; i++) {
        if (slots[i]) data_of(slots[i]), slots[i]->data = &MOMENT->bodies[i];
        else make(body_table, &MOMENT->bodies[i], &slots[i]);
    }
    return S_OK;
}
static HRESULT frame_floor(Object *self, float *out) { memcpy(out, MOMENT->floor, 16); return S_OK; }
static HRESULT frame_time(Object *self, INT64 *out) { *out = MOMENT->ticks; return S_OK; }
static void *body_frame_table[] = {UNKNOWN, frame_bodies, frame_floor, frame_time, unused};

static int available(void) {
    if (!is_open || next_moment == moment_count) return 0;
    if (!back_at_ms) back_at_ms = GetTickCount64() + moments[next_moment].away_ms;
    return GetTickCount64() >= back_at_ms;
}
static HRESULT acquire_bodies(Object *self, Object **out) {
    static unsigned polls;
    *out = NULL;
    if (!available() || is_held(held_body_frame) || polls++ % 2) return E_PENDING;
    back_at_ms = 0;
    make(body_frame_table, &moments[next_moment++], out);
    held_body_frame = *out;
    return S_OK;
}
static void *body_reader_table[] = {UNKNOWN, EVENTS, acquire_bodies, unused, unused, unused};
static HRESULT open_bodies(Object *self, Object **out) { return make(body_reader_table, 0, out); }
static void *body_source_table[] = {
    UNKNOWN, EVENTS, unused /* active */, unused /* count */, open_bodies, unused, unused, unused};

/* ICoordinateMapper. The image is a mirror's: larger x lies to the right. */

static Pixel project(Point p) {
    return (Pixel){WIDTH / 2 + 1060 * p.x / p.z, HEIGHT / 2 - 1060 * p.y / p.z};
}
static HRESULT map_points(Object *self, UINT count, const Point *in, UINT capacity, Pixel *out) {
    if (count != capacity) return E_INVALIDARG;
    for (UINT i = 0; i < count; i++) out[i] = project(in[i]);
    return S_OK;
}
static void *mapper_table[] = {
    UNKNOWN, EVENTS, unused, unused, unused, unused /* single points */,
    unused /* points to depth */, map_points, unused, unused, unused, unused, unused, unused,
    unused, unused};

/* IColorFrame, its reader and its source. The picture is a red square on each right hand. */

static HRESULT copy_colour(Object *self, UINT capacity, uint32_t *image, int format) {
    if (capacity != WIDTH * HEIGHT * 4 || format != BGRA) return E_INVALIDARG;
    memset(image, 0, capacity);
    for (const Body *body = MOMENT->bodies; body < MOMENT->bodies + BODIES; body++) {
        if (!body->tracked) continue;
        Pixel hand = project(body->joints[HAND_RIGHT].position);
        for (int y = max(hand.y - 15, 0); y < min(hand.y + 15, HEIGHT); y++)
            for (int x = max(hand.x - 15, 0); x < min(hand.x + 15, WIDTH); x++)
                image[y * WIDTH + x] = 0xFFFF0000;
    }
    return S_OK;
}
static void *colour_frame_table[] = {
    UNKNOWN, unused /* raw format */, unused /* description */, unused, unused /* raw data */,
    copy_colour, unused, unused, unused, unused};

static HRESULT acquire_colour(Object *self, Object **out) {
    *out = NULL;
    if (!is_open || !next_moment || is_held(held_colour_frame)) return E_PENDING;
    make(colour_frame_table, &moments[next_moment - 1], out);
    held_colour_frame = *out;
    return S_OK;
}
static void *colour_reader_table[] = {UNKNOWN, EVENTS, acquire_colour, unused, unused, unused};
static HRESULT width(Object *self, int *out) { *out = WIDTH; return S_OK; }
static HRESULT height(Object *self, int *out) { *out = HEIGHT; return S_OK; }
static void *description_table[] = {UNKNOWN, width, height, unused, unused, unused, unused, unused};
static HRESULT open_colour(Object *self, Object **out) { return make(colour_reader_table, 0, out); }
static HRESULT describe(Object *self, Object **out) { return make(description_table, 0, out); }
static void *colour_source_table[] = {
    UNKNOWN, EVENTS, unused /* active */, open_colour, unused /* create */, describe, unused};

/* IKinectSensor */

static HRESULT sensor_open(Object *self) { is_open = 1; return S_OK; }
static HRESULT sensor_close(Object *self) { is_open = 0; return S_OK; }
static HRESULT is_available(Object *self, BOOLEAN *out) { *out = available(); return S_OK; }
static HRESULT colour_source(Object *self, Object **out) { return make(colour_source_table, 0, out); }
static HRESULT body_source(Object *self, Object **out) { return make(body_source_table, 0, out); }
static HRESULT mapper(Object *self, Object **out) { return make(mapper_table, 0, out); }
static void *sensor_table[] = {
    UNKNOWN, EVENTS, sensor_open, sensor_close, unused /* is open */, is_available, colour_source,
    unused /* depth */, body_source, unused /* body index */, unused, unused /* infrared */,
    unused /* audio */, unused /* multi-source reader */, mapper, unused, unused};

static void load_moments(const char *path) {
    FILE *file = path ? fopen(path, "rb") : NULL;
    if (!file) return;
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    rewind(file);
    moments = malloc(size);
    moment_count = fread(moments, sizeof(Moment), size / sizeof(Moment), file);
    fclose(file);
}

EXPORT HRESULT GetDefaultKinectSensor(Object **out) {
    if (!moments) load_moments(getenv("KINECT_MOMENTS"));
    return make(sensor_table, 0, out);
}
EXPORT long ObjectsAlive(void) { return alive; }
EXPORT long Misuses(void) { return misuses; }
EXPORT long IsOpen(void) { return is_open; }
