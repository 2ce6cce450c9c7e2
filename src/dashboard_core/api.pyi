from .catalogue import TABLES as TABLES, table as table
from .charts import CHARTS as CHARTS, chart as chart
from .charts.nomogram import draw_nomogram as draw_nomogram
from .charts.printed import printed as printed
from .data.prepare import prepared as prepared
from .data.profile import profile as profile
from .data.read import (
    column_names as column_names,
    missing_codes as missing_codes,
    read_cohort as read_cohort,
    sheet_names as sheet_names,
)
from .errors import InputError as InputError
from .report import build_report as build_report, format_of as format_of, write_report as write_report
from .report.course import lessons_page as lessons_page
from .report.plan import plan_document as plan_document, write_plan as write_plan
from .report.reproduction import reproduction_zip as reproduction_zip, write_reproduction as write_reproduction
from .report.simpler import points_sheet as points_sheet, write_points_sheet as write_points_sheet
from .report.single import table_file as table_file, write_figure as write_figure, write_table as write_table
from .robustness.external import (
    file_to_validate as file_to_validate,
    validate as validate,
    validation_of as validation_of,
)
from .robustness.finalising import FinalisingJob as FinalisingJob
from .robustness.instability import InstabilityJob as InstabilityJob
from .robustness.recalibration import recalibrate as recalibrate
from .robustness.refitting import RefittingJob as RefittingJob
from .robustness.second_file import columns_needed as columns_needed
from .robustness.simple import finalise as finalise, leave_sites_out as leave_sites_out, rebuild as rebuild
from .robustness.sites import SitesJob as SitesJob
from .samples.catalogue import all_samples as all_samples
from .scoring.calculator import score_person as score_person
from .scoring.case_mix import case_mix as case_mix, case_mix_of as case_mix_of
from .scoring.choosing import choose_model as choose_model, choose_voters as choose_voters
from .scoring.flaws import column_warning as column_warning
from .scoring.labels import Labels as Labels
from .scoring.lines import csv_lines as csv_lines
from .scoring.matching.answers import UnmatchedError as UnmatchedError
from .scoring.matching.file import SecondFile as SecondFile
from .scoring.matching.opening import (
    matching_bytes as matching_bytes,
    open_matching as open_matching,
    save_matching as save_matching,
)
from .scoring.risks import file_to_score as file_to_score, score as score, score_batches as score_batches
from .screening.answer import (
    assumptions_in_words as assumptions_in_words,
    course_in_words as course_in_words,
    plan_in_words as plan_in_words,
    progress_in_words as progress_in_words,
    who_in_words as who_in_words,
)
from .screening.invitations import invitation_list as invitation_list, invite as invite
from .screening.planning import planner_for as planner_for, screen as screen
from .screening.saving import (
    plan_options as plan_options,
    require_to_follow as require_to_follow,
    with_saved_plan as with_saved_plan,
)
from .screening.stages import stages_in_words as stages_in_words, two_stages as two_stages
from .sharing.equation import equation as equation
from .sharing.exports import export as export
from .sharing.exports.description import describe as describe
from .sharing.exports.eight_bit import eight_bit_loss as eight_bit_loss
from .sharing.exports.nomogram import nomogram as nomogram
from .sharing.models import save_models as save_models, shareable as shareable
from .simplifying.jobs import (
    AddingJob as AddingJob,
    FewerPredictorsJob as FewerPredictorsJob,
    without_model as without_model,
)
from .simplifying.simple import add_points_score as add_points_score, keep_best as keep_best, try_fewer as try_fewer
from .spec import Matching as Matching, Reading as Reading, StudySpec as StudySpec
from .stats.trial_size import Endpoint as Endpoint
from .study.file import open_study as open_study, save_study as save_study, study_bytes as study_bytes
from .study.model_file import (
    ModelSet as ModelSet,
    model_file_bytes as model_file_bytes,
    open_models as open_models,
    open_study_or_models as open_study_or_models,
)
from .study.study import Study as Study
from .tables.readable import as_shown as as_shown, footnotes as footnotes, readable as readable
from .tables.sample_size import sample_size as sample_size, sample_size_line as sample_size_line
from .training.checking import (
    answer as answer,
    check as check,
    confirm as confirm,
    findings_of as findings_of,
    with_answers as with_answers,
)
from .training.duration import estimate_seconds as estimate_seconds, why_left_out as why_left_out
from .training.finalising import Finalising as Finalising, with_finals as with_finals
from .training.history import best_result as best_result, design_digest as design_digest
from .training.plan import plan_study as plan_study
from .training.presets import PROTOCOLS as PROTOCOLS
from .training.reuse import fit_keys as fit_keys, still_to_train as still_to_train
from .training.simple import (
    evaluate as evaluate,
    run_study as run_study,
    simple_spec as simple_spec,
    warm_up as warm_up,
)
from .training.training import TrainingJob as TrainingJob, start_training as start_training
from .workers.job import Job as Job, start_call as start_call
from .workers.pool import Pool as Pool, open_pool as open_pool
