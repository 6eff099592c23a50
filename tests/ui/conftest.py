import pytest

from bioview.ui import theme
from tests.ui.driver import launch, performance, save_as, starter, user  # noqa: F401


@pytest.fixture(autouse=True)
def themed(qapp):
    theme.apply(qapp)
