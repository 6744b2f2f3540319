from woundgauge.v1 import common_pb2 as _common_pb2
from woundgauge.v1 import dfu_pb2 as _dfu_pb2
from woundgauge.v1 import quantification_pb2 as _quantification_pb2
from woundgauge.v1 import scale_pb2 as _scale_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Aetiology(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    AETIOLOGY_UNSPECIFIED: _ClassVar[Aetiology]
    AETIOLOGY_PRESSURE: _ClassVar[Aetiology]
    AETIOLOGY_DIABETIC_FOOT: _ClassVar[Aetiology]
    AETIOLOGY_VENOUS: _ClassVar[Aetiology]
    AETIOLOGY_ARTERIAL: _ClassVar[Aetiology]
    AETIOLOGY_OTHER: _ClassVar[Aetiology]

class Site(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SITE_UNSPECIFIED: _ClassVar[Site]
    SITE_HEEL: _ClassVar[Site]
    SITE_FOOT: _ClassVar[Site]
    SITE_LEG: _ClassVar[Site]
    SITE_TRUNK: _ClassVar[Site]
    SITE_OTHER: _ClassVar[Site]

class Exudate(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EXUDATE_UNSPECIFIED: _ClassVar[Exudate]
    EXUDATE_NONE: _ClassVar[Exudate]
    EXUDATE_LIGHT: _ClassVar[Exudate]
    EXUDATE_MODERATE: _ClassVar[Exudate]
    EXUDATE_HEAVY: _ClassVar[Exudate]

class Perfusion(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PERFUSION_UNSPECIFIED: _ClassVar[Perfusion]
    PERFUSION_ADEQUATE: _ClassVar[Perfusion]
    PERFUSION_POOR: _ClassVar[Perfusion]

class Verdict(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERDICT_UNSPECIFIED: _ClassVar[Verdict]
    VERDICT_IMPROVING: _ClassVar[Verdict]
    VERDICT_STALLED: _ClassVar[Verdict]
    VERDICT_WORSENING: _ClassVar[Verdict]
    VERDICT_CLOSED: _ClassVar[Verdict]
    VERDICT_CANNOT_TELL: _ClassVar[Verdict]

class SizeMeasure(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SIZE_MEASURE_UNSPECIFIED: _ClassVar[SizeMeasure]
    SIZE_MEASURE_AREA: _ClassVar[SizeMeasure]
    SIZE_MEASURE_HEAD_TO_TOE_BY_SIDE: _ClassVar[SizeMeasure]
    SIZE_MEASURE_LENGTH_BY_WIDTH: _ClassVar[SizeMeasure]

class Urgency(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    URGENCY_UNSPECIFIED: _ClassVar[Urgency]
    URGENCY_ROUTINE: _ClassVar[Urgency]
    URGENCY_UNDETERMINED: _ClassVar[Urgency]
    URGENCY_PROMPT: _ClassVar[Urgency]
    URGENCY_URGENT: _ClassVar[Urgency]

class Debridement(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    DEBRIDEMENT_UNSPECIFIED: _ClassVar[Debridement]
    DEBRIDEMENT_CANNOT_TELL: _ClassVar[Debridement]
    DEBRIDEMENT_NOT_NEEDED: _ClassVar[Debridement]
    DEBRIDEMENT_NOT_ADVISED: _ClassVar[Debridement]
    DEBRIDEMENT_DRESSINGS: _ClassVar[Debridement]
    DEBRIDEMENT_CONSIDER: _ClassVar[Debridement]
    DEBRIDEMENT_SURGICAL: _ClassVar[Debridement]
AETIOLOGY_UNSPECIFIED: Aetiology
AETIOLOGY_PRESSURE: Aetiology
AETIOLOGY_DIABETIC_FOOT: Aetiology
AETIOLOGY_VENOUS: Aetiology
AETIOLOGY_ARTERIAL: Aetiology
AETIOLOGY_OTHER: Aetiology
SITE_UNSPECIFIED: Site
SITE_HEEL: Site
SITE_FOOT: Site
SITE_LEG: Site
SITE_TRUNK: Site
SITE_OTHER: Site
EXUDATE_UNSPECIFIED: Exudate
EXUDATE_NONE: Exudate
EXUDATE_LIGHT: Exudate
EXUDATE_MODERATE: Exudate
EXUDATE_HEAVY: Exudate
PERFUSION_UNSPECIFIED: Perfusion
PERFUSION_ADEQUATE: Perfusion
PERFUSION_POOR: Perfusion
VERDICT_UNSPECIFIED: Verdict
VERDICT_IMPROVING: Verdict
VERDICT_STALLED: Verdict
VERDICT_WORSENING: Verdict
VERDICT_CLOSED: Verdict
VERDICT_CANNOT_TELL: Verdict
SIZE_MEASURE_UNSPECIFIED: SizeMeasure
SIZE_MEASURE_AREA: SizeMeasure
SIZE_MEASURE_HEAD_TO_TOE_BY_SIDE: SizeMeasure
SIZE_MEASURE_LENGTH_BY_WIDTH: SizeMeasure
URGENCY_UNSPECIFIED: Urgency
URGENCY_ROUTINE: Urgency
URGENCY_UNDETERMINED: Urgency
URGENCY_PROMPT: Urgency
URGENCY_URGENT: Urgency
DEBRIDEMENT_UNSPECIFIED: Debridement
DEBRIDEMENT_CANNOT_TELL: Debridement
DEBRIDEMENT_NOT_NEEDED: Debridement
DEBRIDEMENT_NOT_ADVISED: Debridement
DEBRIDEMENT_DRESSINGS: Debridement
DEBRIDEMENT_CONSIDER: Debridement
DEBRIDEMENT_SURGICAL: Debridement

class AssessHealingRequest(_message.Message):
    __slots__ = ("visits", "aetiology", "site", "include_overlays", "request_id")
    VISITS_FIELD_NUMBER: _ClassVar[int]
    AETIOLOGY_FIELD_NUMBER: _ClassVar[int]
    SITE_FIELD_NUMBER: _ClassVar[int]
    INCLUDE_OVERLAYS_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    visits: _containers.RepeatedCompositeFieldContainer[Visit]
    aetiology: Aetiology
    site: Site
    include_overlays: bool
    request_id: str
    def __init__(self, visits: _Optional[_Iterable[_Union[Visit, _Mapping]]] = ..., aetiology: _Optional[_Union[Aetiology, str]] = ..., site: _Optional[_Union[Site, str]] = ..., include_overlays: _Optional[bool] = ..., request_id: _Optional[str] = ...) -> None: ...

class Visit(_message.Message):
    __slots__ = ("time", "photo", "scale", "outline", "earlier_reply", "wound_number", "by_hand", "clinical", "findings")
    TIME_FIELD_NUMBER: _ClassVar[int]
    PHOTO_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    EARLIER_REPLY_FIELD_NUMBER: _ClassVar[int]
    WOUND_NUMBER_FIELD_NUMBER: _ClassVar[int]
    BY_HAND_FIELD_NUMBER: _ClassVar[int]
    CLINICAL_FIELD_NUMBER: _ClassVar[int]
    FINDINGS_FIELD_NUMBER: _ClassVar[int]
    time: str
    photo: bytes
    scale: _scale_pb2.ScaleHints
    outline: _quantification_pb2.SuppliedOutline
    earlier_reply: _quantification_pb2.QuantifyResponse
    wound_number: int
    by_hand: HandMeasurement
    clinical: ClinicalData
    findings: ClinicianFindings
    def __init__(self, time: _Optional[str] = ..., photo: _Optional[bytes] = ..., scale: _Optional[_Union[_scale_pb2.ScaleHints, _Mapping]] = ..., outline: _Optional[_Union[_quantification_pb2.SuppliedOutline, _Mapping]] = ..., earlier_reply: _Optional[_Union[_quantification_pb2.QuantifyResponse, _Mapping]] = ..., wound_number: _Optional[int] = ..., by_hand: _Optional[_Union[HandMeasurement, _Mapping]] = ..., clinical: _Optional[_Union[ClinicalData, _Mapping]] = ..., findings: _Optional[_Union[ClinicianFindings, _Mapping]] = ...) -> None: ...

class HandMeasurement(_message.Message):
    __slots__ = ("area_cm2", "perimeter_cm", "head_to_toe_cm", "side_to_side_cm", "length_cm", "width_cm", "error_percent")
    AREA_CM2_FIELD_NUMBER: _ClassVar[int]
    PERIMETER_CM_FIELD_NUMBER: _ClassVar[int]
    HEAD_TO_TOE_CM_FIELD_NUMBER: _ClassVar[int]
    SIDE_TO_SIDE_CM_FIELD_NUMBER: _ClassVar[int]
    LENGTH_CM_FIELD_NUMBER: _ClassVar[int]
    WIDTH_CM_FIELD_NUMBER: _ClassVar[int]
    ERROR_PERCENT_FIELD_NUMBER: _ClassVar[int]
    area_cm2: float
    perimeter_cm: float
    head_to_toe_cm: float
    side_to_side_cm: float
    length_cm: float
    width_cm: float
    error_percent: float
    def __init__(self, area_cm2: _Optional[float] = ..., perimeter_cm: _Optional[float] = ..., head_to_toe_cm: _Optional[float] = ..., side_to_side_cm: _Optional[float] = ..., length_cm: _Optional[float] = ..., width_cm: _Optional[float] = ..., error_percent: _Optional[float] = ...) -> None: ...

class ClinicalData(_message.Message):
    __slots__ = ("temperature_celsius", "white_cells_per_mm3", "exudate", "pus", "odour", "spreading_redness", "fluctuance", "perfusion", "dry_stable_eschar", "head_direction_degrees")
    TEMPERATURE_CELSIUS_FIELD_NUMBER: _ClassVar[int]
    WHITE_CELLS_PER_MM3_FIELD_NUMBER: _ClassVar[int]
    EXUDATE_FIELD_NUMBER: _ClassVar[int]
    PUS_FIELD_NUMBER: _ClassVar[int]
    ODOUR_FIELD_NUMBER: _ClassVar[int]
    SPREADING_REDNESS_FIELD_NUMBER: _ClassVar[int]
    FLUCTUANCE_FIELD_NUMBER: _ClassVar[int]
    PERFUSION_FIELD_NUMBER: _ClassVar[int]
    DRY_STABLE_ESCHAR_FIELD_NUMBER: _ClassVar[int]
    HEAD_DIRECTION_DEGREES_FIELD_NUMBER: _ClassVar[int]
    temperature_celsius: float
    white_cells_per_mm3: float
    exudate: Exudate
    pus: bool
    odour: bool
    spreading_redness: bool
    fluctuance: bool
    perfusion: Perfusion
    dry_stable_eschar: bool
    head_direction_degrees: float
    def __init__(self, temperature_celsius: _Optional[float] = ..., white_cells_per_mm3: _Optional[float] = ..., exudate: _Optional[_Union[Exudate, str]] = ..., pus: _Optional[bool] = ..., odour: _Optional[bool] = ..., spreading_redness: _Optional[bool] = ..., fluctuance: _Optional[bool] = ..., perfusion: _Optional[_Union[Perfusion, str]] = ..., dry_stable_eschar: _Optional[bool] = ..., head_direction_degrees: _Optional[float] = ...) -> None: ...

class ClinicianFindings(_message.Message):
    __slots__ = ("closed", "outline_confirmed", "granulation_seen", "slough_seen", "necrosis_seen", "bone_seen", "epithelial_seen", "granulation_percent", "slough_percent", "necrosis_percent")
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    OUTLINE_CONFIRMED_FIELD_NUMBER: _ClassVar[int]
    GRANULATION_SEEN_FIELD_NUMBER: _ClassVar[int]
    SLOUGH_SEEN_FIELD_NUMBER: _ClassVar[int]
    NECROSIS_SEEN_FIELD_NUMBER: _ClassVar[int]
    BONE_SEEN_FIELD_NUMBER: _ClassVar[int]
    EPITHELIAL_SEEN_FIELD_NUMBER: _ClassVar[int]
    GRANULATION_PERCENT_FIELD_NUMBER: _ClassVar[int]
    SLOUGH_PERCENT_FIELD_NUMBER: _ClassVar[int]
    NECROSIS_PERCENT_FIELD_NUMBER: _ClassVar[int]
    closed: bool
    outline_confirmed: bool
    granulation_seen: bool
    slough_seen: bool
    necrosis_seen: bool
    bone_seen: bool
    epithelial_seen: bool
    granulation_percent: float
    slough_percent: float
    necrosis_percent: float
    def __init__(self, closed: _Optional[bool] = ..., outline_confirmed: _Optional[bool] = ..., granulation_seen: _Optional[bool] = ..., slough_seen: _Optional[bool] = ..., necrosis_seen: _Optional[bool] = ..., bone_seen: _Optional[bool] = ..., epithelial_seen: _Optional[bool] = ..., granulation_percent: _Optional[float] = ..., slough_percent: _Optional[float] = ..., necrosis_percent: _Optional[float] = ...) -> None: ...

class AssessHealingResponse(_message.Message):
    __slots__ = ("request_id", "software_version", "bundle_digest", "visits", "trend", "advice", "provisional_advice", "missing", "flags")
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    SOFTWARE_VERSION_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    VISITS_FIELD_NUMBER: _ClassVar[int]
    TREND_FIELD_NUMBER: _ClassVar[int]
    ADVICE_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_ADVICE_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    FLAGS_FIELD_NUMBER: _ClassVar[int]
    request_id: str
    software_version: str
    bundle_digest: str
    visits: _containers.RepeatedCompositeFieldContainer[VisitAssessment]
    trend: Trend
    advice: Advice
    provisional_advice: Advice
    missing: _containers.RepeatedScalarFieldContainer[str]
    flags: _containers.RepeatedCompositeFieldContainer[Flag]
    def __init__(self, request_id: _Optional[str] = ..., software_version: _Optional[str] = ..., bundle_digest: _Optional[str] = ..., visits: _Optional[_Iterable[_Union[VisitAssessment, _Mapping]]] = ..., trend: _Optional[_Union[Trend, _Mapping]] = ..., advice: _Optional[_Union[Advice, _Mapping]] = ..., provisional_advice: _Optional[_Union[Advice, _Mapping]] = ..., missing: _Optional[_Iterable[str]] = ..., flags: _Optional[_Iterable[_Union[Flag, _Mapping]]] = ...) -> None: ...

class VisitAssessment(_message.Message):
    __slots__ = ("index", "time", "size", "tissues", "reepithelialisation_seen", "granulation_ratio", "push", "provisional_push", "to_confirm", "quantification", "bundle_digest", "closed")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TISSUES_FIELD_NUMBER: _ClassVar[int]
    REEPITHELIALISATION_SEEN_FIELD_NUMBER: _ClassVar[int]
    GRANULATION_RATIO_FIELD_NUMBER: _ClassVar[int]
    PUSH_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_PUSH_FIELD_NUMBER: _ClassVar[int]
    TO_CONFIRM_FIELD_NUMBER: _ClassVar[int]
    QUANTIFICATION_FIELD_NUMBER: _ClassVar[int]
    BUNDLE_DIGEST_FIELD_NUMBER: _ClassVar[int]
    CLOSED_FIELD_NUMBER: _ClassVar[int]
    index: int
    time: str
    size: WoundSize
    tissues: _containers.RepeatedCompositeFieldContainer[TissueFinding]
    reepithelialisation_seen: bool
    granulation_ratio: float
    push: Push
    provisional_push: Push
    to_confirm: _containers.RepeatedScalarFieldContainer[str]
    quantification: _quantification_pb2.QuantifyResponse
    bundle_digest: str
    closed: bool
    def __init__(self, index: _Optional[int] = ..., time: _Optional[str] = ..., size: _Optional[_Union[WoundSize, _Mapping]] = ..., tissues: _Optional[_Iterable[_Union[TissueFinding, _Mapping]]] = ..., reepithelialisation_seen: _Optional[bool] = ..., granulation_ratio: _Optional[float] = ..., push: _Optional[_Union[Push, _Mapping]] = ..., provisional_push: _Optional[_Union[Push, _Mapping]] = ..., to_confirm: _Optional[_Iterable[str]] = ..., quantification: _Optional[_Union[_quantification_pb2.QuantifyResponse, _Mapping]] = ..., bundle_digest: _Optional[str] = ..., closed: _Optional[bool] = ...) -> None: ...

class WoundSize(_message.Message):
    __slots__ = ("evidence", "area_cm2", "error_percent", "perimeter_cm", "length_cm", "width_cm", "head_to_toe_cm", "side_to_side_cm", "cut_off")
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    AREA_CM2_FIELD_NUMBER: _ClassVar[int]
    ERROR_PERCENT_FIELD_NUMBER: _ClassVar[int]
    PERIMETER_CM_FIELD_NUMBER: _ClassVar[int]
    LENGTH_CM_FIELD_NUMBER: _ClassVar[int]
    WIDTH_CM_FIELD_NUMBER: _ClassVar[int]
    HEAD_TO_TOE_CM_FIELD_NUMBER: _ClassVar[int]
    SIDE_TO_SIDE_CM_FIELD_NUMBER: _ClassVar[int]
    CUT_OFF_FIELD_NUMBER: _ClassVar[int]
    evidence: _common_pb2.Evidence
    area_cm2: float
    error_percent: float
    perimeter_cm: float
    length_cm: float
    width_cm: float
    head_to_toe_cm: float
    side_to_side_cm: float
    cut_off: bool
    def __init__(self, evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ..., area_cm2: _Optional[float] = ..., error_percent: _Optional[float] = ..., perimeter_cm: _Optional[float] = ..., length_cm: _Optional[float] = ..., width_cm: _Optional[float] = ..., head_to_toe_cm: _Optional[float] = ..., side_to_side_cm: _Optional[float] = ..., cut_off: _Optional[bool] = ...) -> None: ...

class TissueFinding(_message.Message):
    __slots__ = ("name", "seen", "evidence", "share_percent", "share_evidence")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEEN_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    SHARE_PERCENT_FIELD_NUMBER: _ClassVar[int]
    SHARE_EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    seen: bool
    evidence: _common_pb2.Evidence
    share_percent: float
    share_evidence: _common_pb2.Evidence
    def __init__(self, name: _Optional[str] = ..., seen: _Optional[bool] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ..., share_percent: _Optional[float] = ..., share_evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ...) -> None: ...

class Push(_message.Message):
    __slots__ = ("size_points", "exudate_points", "tissue_points", "total", "missing")
    SIZE_POINTS_FIELD_NUMBER: _ClassVar[int]
    EXUDATE_POINTS_FIELD_NUMBER: _ClassVar[int]
    TISSUE_POINTS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    size_points: int
    exudate_points: int
    tissue_points: int
    total: int
    missing: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, size_points: _Optional[int] = ..., exudate_points: _Optional[int] = ..., tissue_points: _Optional[int] = ..., total: _Optional[int] = ..., missing: _Optional[_Iterable[str]] = ...) -> None: ...

class Trend(_message.Message):
    __slots__ = ("verdict", "summary", "size", "tissues")
    VERDICT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    TISSUES_FIELD_NUMBER: _ClassVar[int]
    verdict: Verdict
    summary: str
    size: SizeTrend
    tissues: _containers.RepeatedCompositeFieldContainer[TissueTrend]
    def __init__(self, verdict: _Optional[_Union[Verdict, str]] = ..., summary: _Optional[str] = ..., size: _Optional[_Union[SizeTrend, _Mapping]] = ..., tissues: _Optional[_Iterable[_Union[TissueTrend, _Mapping]]] = ...) -> None: ...

class SizeTrend(_message.Message):
    __slots__ = ("measure", "points", "area_reduction", "four_week", "edge_advance_mm_per_week", "projected_closing", "evidence")
    MEASURE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    AREA_REDUCTION_FIELD_NUMBER: _ClassVar[int]
    FOUR_WEEK_FIELD_NUMBER: _ClassVar[int]
    EDGE_ADVANCE_MM_PER_WEEK_FIELD_NUMBER: _ClassVar[int]
    PROJECTED_CLOSING_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    measure: SizeMeasure
    points: _containers.RepeatedCompositeFieldContainer[SizePoint]
    area_reduction: Reduction
    four_week: FourWeekCheck
    edge_advance_mm_per_week: float
    projected_closing: ProjectedClosing
    evidence: _common_pb2.Evidence
    def __init__(self, measure: _Optional[_Union[SizeMeasure, str]] = ..., points: _Optional[_Iterable[_Union[SizePoint, _Mapping]]] = ..., area_reduction: _Optional[_Union[Reduction, _Mapping]] = ..., four_week: _Optional[_Union[FourWeekCheck, _Mapping]] = ..., edge_advance_mm_per_week: _Optional[float] = ..., projected_closing: _Optional[_Union[ProjectedClosing, _Mapping]] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ...) -> None: ...

class SizePoint(_message.Message):
    __slots__ = ("time", "day", "size_cm2", "low_cm2", "high_cm2")
    TIME_FIELD_NUMBER: _ClassVar[int]
    DAY_FIELD_NUMBER: _ClassVar[int]
    SIZE_CM2_FIELD_NUMBER: _ClassVar[int]
    LOW_CM2_FIELD_NUMBER: _ClassVar[int]
    HIGH_CM2_FIELD_NUMBER: _ClassVar[int]
    time: str
    day: float
    size_cm2: float
    low_cm2: float
    high_cm2: float
    def __init__(self, time: _Optional[str] = ..., day: _Optional[float] = ..., size_cm2: _Optional[float] = ..., low_cm2: _Optional[float] = ..., high_cm2: _Optional[float] = ...) -> None: ...

class Reduction(_message.Message):
    __slots__ = ("percent", "low_percent", "high_percent")
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    LOW_PERCENT_FIELD_NUMBER: _ClassVar[int]
    HIGH_PERCENT_FIELD_NUMBER: _ClassVar[int]
    percent: float
    low_percent: float
    high_percent: float
    def __init__(self, percent: _Optional[float] = ..., low_percent: _Optional[float] = ..., high_percent: _Optional[float] = ...) -> None: ...

class FourWeekCheck(_message.Message):
    __slots__ = ("flagged", "within_error", "target_percent", "reduction", "day")
    FLAGGED_FIELD_NUMBER: _ClassVar[int]
    WITHIN_ERROR_FIELD_NUMBER: _ClassVar[int]
    TARGET_PERCENT_FIELD_NUMBER: _ClassVar[int]
    REDUCTION_FIELD_NUMBER: _ClassVar[int]
    DAY_FIELD_NUMBER: _ClassVar[int]
    flagged: bool
    within_error: bool
    target_percent: float
    reduction: Reduction
    day: float
    def __init__(self, flagged: _Optional[bool] = ..., within_error: _Optional[bool] = ..., target_percent: _Optional[float] = ..., reduction: _Optional[_Union[Reduction, _Mapping]] = ..., day: _Optional[float] = ...) -> None: ...

class ProjectedClosing(_message.Message):
    __slots__ = ("date", "earliest", "latest")
    DATE_FIELD_NUMBER: _ClassVar[int]
    EARLIEST_FIELD_NUMBER: _ClassVar[int]
    LATEST_FIELD_NUMBER: _ClassVar[int]
    date: str
    earliest: str
    latest: str
    def __init__(self, date: _Optional[str] = ..., earliest: _Optional[str] = ..., latest: _Optional[str] = ...) -> None: ...

class TissueTrend(_message.Message):
    __slots__ = ("name", "since", "first_percent", "latest_percent", "change_points", "evidence")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SINCE_FIELD_NUMBER: _ClassVar[int]
    FIRST_PERCENT_FIELD_NUMBER: _ClassVar[int]
    LATEST_PERCENT_FIELD_NUMBER: _ClassVar[int]
    CHANGE_POINTS_FIELD_NUMBER: _ClassVar[int]
    EVIDENCE_FIELD_NUMBER: _ClassVar[int]
    name: str
    since: str
    first_percent: float
    latest_percent: float
    change_points: float
    evidence: _common_pb2.Evidence
    def __init__(self, name: _Optional[str] = ..., since: _Optional[str] = ..., first_percent: _Optional[float] = ..., latest_percent: _Optional[float] = ..., change_points: _Optional[float] = ..., evidence: _Optional[_Union[_common_pb2.Evidence, str]] = ...) -> None: ...

class Advice(_message.Message):
    __slots__ = ("urgency", "debridement", "summary", "rules", "missing", "rules_version")
    URGENCY_FIELD_NUMBER: _ClassVar[int]
    DEBRIDEMENT_FIELD_NUMBER: _ClassVar[int]
    SUMMARY_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    MISSING_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    urgency: Urgency
    debridement: Debridement
    summary: str
    rules: _containers.RepeatedCompositeFieldContainer[FiredRule]
    missing: _containers.RepeatedScalarFieldContainer[str]
    rules_version: str
    def __init__(self, urgency: _Optional[_Union[Urgency, str]] = ..., debridement: _Optional[_Union[Debridement, str]] = ..., summary: _Optional[str] = ..., rules: _Optional[_Iterable[_Union[FiredRule, _Mapping]]] = ..., missing: _Optional[_Iterable[str]] = ..., rules_version: _Optional[str] = ...) -> None: ...

class FiredRule(_message.Message):
    __slots__ = ("id", "text", "provisional")
    ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    id: str
    text: str
    provisional: bool
    def __init__(self, id: _Optional[str] = ..., text: _Optional[str] = ..., provisional: _Optional[bool] = ...) -> None: ...

class Flag(_message.Message):
    __slots__ = ("reason", "message", "times")
    REASON_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    TIMES_FIELD_NUMBER: _ClassVar[int]
    reason: str
    message: str
    times: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, reason: _Optional[str] = ..., message: _Optional[str] = ..., times: _Optional[_Iterable[str]] = ...) -> None: ...

class ExportFhirRequest(_message.Message):
    __slots__ = ("healing", "quantification", "classification", "subject", "time")
    HEALING_FIELD_NUMBER: _ClassVar[int]
    QUANTIFICATION_FIELD_NUMBER: _ClassVar[int]
    CLASSIFICATION_FIELD_NUMBER: _ClassVar[int]
    SUBJECT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    healing: AssessHealingResponse
    quantification: _quantification_pb2.QuantifyResponse
    classification: _dfu_pb2.ClassifyResponse
    subject: str
    time: str
    def __init__(self, healing: _Optional[_Union[AssessHealingResponse, _Mapping]] = ..., quantification: _Optional[_Union[_quantification_pb2.QuantifyResponse, _Mapping]] = ..., classification: _Optional[_Union[_dfu_pb2.ClassifyResponse, _Mapping]] = ..., subject: _Optional[str] = ..., time: _Optional[str] = ...) -> None: ...

class ExportFhirResponse(_message.Message):
    __slots__ = ("bundle_json",)
    BUNDLE_JSON_FIELD_NUMBER: _ClassVar[int]
    bundle_json: str
    def __init__(self, bundle_json: _Optional[str] = ...) -> None: ...
