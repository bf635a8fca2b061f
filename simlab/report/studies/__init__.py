"""Each study in words and pictures, in a file named as the study is."""

from importlib import import_module

from simlab.report.answer import StudyReport
from simlab.studies.registry import STUDIES


def load_report(kind: str) -> StudyReport:
    """A plug-in's study has its `REPORT` beside its `STUDY`."""
    own = getattr(import_module(STUDIES[kind].module), "REPORT", None)
    report: StudyReport = own or import_module(f"{__name__}.{kind}").REPORT
    return report
