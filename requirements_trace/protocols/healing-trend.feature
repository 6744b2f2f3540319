Feature: The course of a wound
  A course is written as name=value pairs of the API's fields, with ; between visits.
  The photo. names make up an earlier reply, and ? is an absent answer.

  @REQ-HEAL-TREND.bfa2c2
  Scenario Outline: The verdict
    When a course has <course>
    Then the assessment has trend.verdict=<verdict>

    Examples:
      | course                                                           | verdict     |
      | photo.area=10; day=28 photo.area=8.6                             | improving   |
      | photo.area=10; day=28 photo.area=8.8                             | stalled     |
      | photo.area=10; day=28 photo.area=11.4                            | stalled     |
      | photo.area=10; day=28 photo.area=11.6                            | worsening   |
      | photo.area=10 photo.error=30; day=28 photo.area=8 photo.error=30 | stalled     |
      | photo.area=10 photo.error=60; day=28 photo.area=6 photo.error=60 | cannot_tell |
      | photo.area=10; day=7 photo.area=9.5                              | cannot_tell |
      | photo.area=10                                                    | cannot_tell |
      | area_cm2=10; day=14 area_cm2=4; day=28 area_cm2=7                | worsening   |
      | area_cm2=10; day=28 area_cm2=5; day=56 area_cm2=5                | stalled     |
      | day=28 area_cm2=5; day=0 area_cm2=10                             | improving   |
      | photo.area=10; day=28 photo.wounds=0                             | cannot_tell |
      | area_cm2=10; day=28 area_cm2=0                                   | cannot_tell |
      | photo.area=10; day=28 photo.wounds=0 closed=true                 | closed      |
      | closed=true; day=28 photo.scale=none                             | worsening   |

  @REQ-HEAL-TREND.bfa2c2
  Scenario: An empty photo asks about closure
    When a course has photo.area=10; day=28 photo.wounds=0
    Then the assessment has trend.size=? flags=CLOSURE_UNCONFIRMED missing.0=visits.1.findings.closed

  @REQ-HEAL-TREND.bfa2c2
  Scenario: Area reduction and edge advance
    When a course has area_cm2=12 perimeter_cm=14; day=14 area_cm2=6 perimeter_cm=10
    Then the assessment has trend.size.area_reduction.percent=50 trend.size.edge_advance_mm_per_week=2.5

  @REQ-HEAL-TREND.bfa2c2
  Scenario Outline: The four-week flag
    When a course has aetiology=<aetiology> area_cm2=10; day=<day> area_cm2=<area>
    Then the assessment has trend.size.four_week.flagged=<flagged> trend.size.four_week.within_error=<doubtful>

    Examples:
      | aetiology     | day | area | flagged | doubtful |
      | diabetic_foot | 28  | 5.1  | true    | true     |
      | diabetic_foot | 28  | 5    | false   | true     |
      | diabetic_foot | 25  | 8    | true    | false    |
      | venous        | 35  | 6.1  | true    | true     |
      | venous        | 28  | 6    | false   | true     |
      | venous        | 28  | 3    | false   | false    |
      | venous        | 24  | 9    | ?       | ?        |
      | venous        | 36  | 9    | ?       | ?        |
      | pressure      | 28  | 9    | ?       | ?        |

  @REQ-HEAL-TREND.bfa2c2
  Scenario: Four weeks count from the first visit
    When a course has aetiology=venous photo.scale=none; day=7 photo.area=9; day=35 photo.area=8
    Then the assessment has trend.verdict=stalled trend.size.four_week=?

  @REQ-HEAL-TREND.bfa2c2
  Scenario: The tissue shares
    When a course has granulation_percent=20; day=14 granulation_percent=65
    Then the assessment has trend.tissues.0.name=granulation trend.tissues.0.change_points=45 trend.verdict=cannot_tell

  @REQ-HEAL-TREND.bfa2c2
  Scenario Outline: The projected closing date
    When a course has <course>
    Then the assessment has trend.size.projected_closing.date=<date>

    Examples:
      | course                                             | date       |
      | area_cm2=16; day=10 area_cm2=9; day=20 area_cm2=4  | 2025-02-10 |
      | area_cm2=16; day=20 area_cm2=4                     | ?          |
      | area_cm2=10; day=10 area_cm2=20; day=20 area_cm2=8 | ?          |
      | area_cm2=4; day=10 area_cm2=9; day=20 area_cm2=16  | ?          |

  @REQ-HEAL-COMPARABLE.08c374
  Scenario Outline: Sizes that cannot be compared
    When a course has <course>
    Then the assessment has trend.verdict=cannot_tell trend.size=? flags=<flags>

    Examples:
      | course                                                               | flags            |
      | photo.area=10 photo.scale=none; day=28 photo.area=2 photo.scale=none | NO_SCALE         |
      | photo.area=10; day=14 photo.area=5; day=28 photo.scale=none          | NO_SCALE         |
      | photo.area=10; day=28 photo.area=2 photo.cut_off=true                | CUT_OFF          |
      | photo.area=2 photo.cut_off=true; day=28 photo.area=10                | CUT_OFF          |
      | photo.area=10; day=28 photo.area=2 photo.wounds=2                    | WOUND_NOT_PICKED |
      | length_cm=4 width_cm=3; day=28 area_cm2=8                            | ?                |

  @REQ-HEAL-COMPARABLE.08c374
  Scenario Outline: Sizes that can be compared
    When a course has <course>
    Then the assessment has trend.size.area_reduction.percent=<reduction> flags=<flags>

    Examples:
      | course                                                                     | reduction | flags                   |
      | photo.area=10; day=28 photo.area=10 photo.wounds=2 wound_number=2          | 50        | ?                       |
      | length_cm=4 width_cm=3; day=28 length_cm=3 width_cm=1                      | 75        | ?                       |
      | photo.area=10; day=28 photo.area=5 photo.bundle=another                    | 50        | BUNDLES_DIFFER          |
      | area_cm2=10; day=28 photo.area=5                                           | 50        | METHODS_DIFFER          |
      | photo.area=10; day=14 photo.area=1 photo.cut_off=true; day=28 photo.area=5 | 50        | CUT_OFF,VISITS_LEFT_OUT |

  @REQ-HEAL-SERIES.2d42dd
  Scenario: Synthetic series from real wounds
    Then for 36 real wounds, halved, kept and doubled, the verdicts meet the limit

  @REQ-HEAL-PATIENTS.5e0cfc
  Scenario: Real patients over several visits
    Then each patient of lutseg is assessed over all visits, with no size trend
