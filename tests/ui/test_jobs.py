import threading

from PyQt6.QtWidgets import QPushButton, QWidget

from bioview.core.errors import BioviewError
from bioview.ui import jobs
from bioview.ui.jobs import Job, JobBar


def endless(progress):
    while True:
        progress("turning", 1, 2)
        threading.Event().wait(0.001)


def test_work_runs_elsewhere_and_its_result_arrives_here(qtbot):
    threads = []
    job = Job(lambda progress: threading.current_thread())
    job.succeeded.connect(lambda worker: threads.extend([worker, threading.current_thread()]))
    with qtbot.waitSignal(job.finished):
        job.start()
    assert threads[0] is not threads[1] is threading.main_thread()
    assert not threads[0].is_alive()


def test_a_failure_arrives_as_a_message(qtbot):
    def refuse(progress):
        raise BioviewError("a.csv is empty.")

    for work, message in ((refuse, "a.csv is empty."), (lambda _: 1 / 0, "ZeroDivisionError")):
        job = Job(work)
        with qtbot.waitSignal(job.failed) as failure:
            job.start()
        assert message in failure.args[0]


def test_the_bar_shows_progress_and_its_button_cancels(qtbot):
    bar, job = JobBar(), Job(endless)
    qtbot.addWidget(bar)
    with qtbot.waitSignal(job.progressed):
        bar.watch(job).start()
    assert bar.isVisible()
    with qtbot.assertNotEmitted(job.succeeded), qtbot.waitSignal(job.finished):
        bar.findChild(QPushButton).click()
    assert not bar.isVisible() and not job.running


def test_a_job_ends_with_its_owner(qtbot):
    owner = QWidget()
    job = Job(endless, owner).start()
    with qtbot.assertNotEmitted(job.succeeded), qtbot.waitSignal(job.finished):
        owner.deleteLater()


def test_stopping_all_leaves_no_thread(qtbot):
    before = set(threading.enumerate())
    job = Job(endless).start()
    jobs.stop_all(within_s=30)
    assert set(threading.enumerate()) <= before
    qtbot.waitUntil(lambda: not job.running)


def test_stopping_all_lets_a_save_finish(qtbot, tmp_path):
    def save(progress):
        threading.Event().wait(0.2)
        (tmp_path / "take").touch()

    job = Job(save, saves=True).start()
    jobs.stop_all(within_s=0)
    assert (tmp_path / "take").exists()
    qtbot.waitUntil(lambda: not job.running)
