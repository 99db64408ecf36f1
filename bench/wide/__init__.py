"""Metrics, learners, formats and commands beside their peers, in one warm process."""

from . import commands, formats, learners, metrics

JOBS = [*metrics.JOBS, *learners.JOBS, *formats.JOBS, *commands.JOBS]
