"""The corner shop's till."""

from kata.till.receipts import receipt, total

__all__ = ["receipt", "total"]
