from tests.cli.organiser import tally, wire
from tests.cli.smtp import certificate, provider

__all__ = ["certificate", "provider", "tally", "wire"]
