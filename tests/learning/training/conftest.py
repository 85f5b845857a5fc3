from tests.vision.conftest import art, reader, table

__all__ = ["art", "reader", "table"]
