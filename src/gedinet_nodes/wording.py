"""The core's messages name command-line options; a KNIME user needs the dialog's words."""

import re

from gedinet.base.setting import declared
from gedinet.formats.options import GroupOptions, StudyOptions
from gedinet.gsm.settings import Settings
from gedinet.ranking.association_settings import AssociationSettings

_WORDS = {
    name: f"the setting '{one.label}'"
    for kind in (StudyOptions, GroupOptions, Settings, AssociationSettings)
    for name, one in declared(kind).items()
} | {
    "labels": "the Samples port (right-click the node and choose 'Add input port')",
    "align": "the setting 'Align to the training study'",
}
_OPTION = re.compile(r"(?<=[ (])--([a-z]+(?:-[a-z]+)*)")


def in_dialog_words(message: str) -> str:
    return _OPTION.sub(lambda found: _WORDS.get(found[1].replace("-", "_"), found[0]), message)
