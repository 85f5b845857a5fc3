import pytest

from tests.tracking.table import Table


@pytest.fixture
def table():
    """A deal just after the first spit."""
    table = Table("6H 7S QD 9C 2C", "4D 6C KS 10H JD")
    table.spit("5S", "QH")
    return table
