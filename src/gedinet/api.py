"""Where each name of the Python API comes from; `gedinet.__all__` lists them."""

from gedinet.base.errors import InputError as InputError
from gedinet.cluster import on_cluster as on_cluster
from gedinet.formats.group_files import groups_from_frame as groups_from_frame
from gedinet.formats.group_files import read_groups as read_groups
from gedinet.formats.studies import expression_from_frame as expression_from_frame
from gedinet.formats.studies import read_expression as read_expression
from gedinet.formats.studies import read_study as read_study
from gedinet.formats.studies import study_from_frames as study_from_frames
from gedinet.gsm.grouping import group as group
from gedinet.gsm.model import Model as Model
from gedinet.gsm.model import read_model as read_model
from gedinet.gsm.modeling import model as model
from gedinet.gsm.scoring import score as score
from gedinet.gsm.settings import Settings as Settings
from gedinet.pipeline import run as run
from gedinet.ranking.aggregation import aggregate_ranks as aggregate_ranks
from gedinet.ranking.patterns import find_patterns as find_patterns
from gedinet.ranking.ranked import rank as rank
from gedinet.ranking.significance import significance as significance
from gedinet.report.figures import figures as figures
from gedinet.result import Result as Result
from gedinet.results_folder import write_results as write_results
