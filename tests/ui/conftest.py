import pytest

from bioview.ui import theme


@pytest.fixture(autouse=True)
def themed(qapp):
    theme.apply(qapp)
