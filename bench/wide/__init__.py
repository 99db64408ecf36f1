"""Every metric, learner, format and command beside its peers, in one warm process."""

from . import commands, formats, learners, metrics

JOBS = [*metrics.JOBS, *learners.JOBS, *formats.JOBS, *commands.JOBS]
