Feature: PUSH and the findings of a visit
  A course is written as name=value pairs of the API's fields, with ; between visits.
  The photo. names make up an earlier reply, and ? is an absent answer.

  @REQ-HEAL-PUSH.3dfc8a
  Scenario Outline: A size of <cm2> cm² scores <points>
    When a course has head_to_toe_cm=<cm2> side_to_side_cm=1
    Then the assessment has latest.push.size_points=<points>

    Examples:
      | cm2   | points |
      | 0.01  | 1      |
      | 0.29  | 1      |
      | 0.3   | 2      |
      | 0.64  | 2      |
      | 0.65  | 3      |
      | 1.04  | 3      |
      | 1.05  | 4      |
      | 2.04  | 4      |
      | 2.05  | 5      |
      | 3.04  | 5      |
      | 3.05  | 6      |
      | 4.04  | 6      |
      | 4.05  | 7      |
      | 8.04  | 7      |
      | 8.05  | 8      |
      | 12.04 | 8      |
      | 12.05 | 9      |
      | 24    | 9      |
      | 24.01 | 10     |

  @REQ-HEAL-PUSH.3dfc8a
  Scenario: A closed wound scores 0
    When a course has closed=true exudate=none
    Then the assessment has latest.push.size_points=0 latest.push.tissue_points=0 latest.push.total=0

  @REQ-HEAL-PUSH.3dfc8a
  Scenario Outline: The exudate <amount> scores <points>
    When a course has exudate=<amount>
    Then the assessment has latest.push.exudate_points=<points>

    Examples:
      | amount   | points |
      | none     | 0      |
      | light    | 1      |
      | moderate | 2      |
      | heavy    | 3      |

  @REQ-HEAL-PUSH.3dfc8a
  Scenario Outline: The worst tissue scores
    When a course has <tissues>
    Then the assessment has latest.push.tissue_points=<points>

    Examples:
      | tissues                                                                           | points |
      | photo.granulation=90 photo.slough=9 photo.necrosis=1                              | 4      |
      | photo.granulation=98 photo.slough=1 photo.necrosis=0.9                            | 3      |
      | photo.granulation=99 photo.slough=0.9                                             | 2      |
      | necrosis_percent=0.5                                                              | 4      |
      | necrosis_seen=false slough_seen=false granulation_seen=false epithelial_seen=true | 1      |
      | slough_seen=true                                                                  | ?      |
      | photo.granulation=40                                                              | ?      |
      | photo.granulation=100 photo.cut_off=true                                          | ?      |

  @REQ-HEAL-PUSH.3dfc8a
  Scenario Outline: A total needs three parts
    When a course has <visit>
    Then the assessment has latest.push.total=<total> latest.push.missing=<missing>

    Examples:
      | visit                                                                                                          | total | missing                                                    |
      | photo.necrosis=60 exudate=heavy head_direction_degrees=0                                                       | 14    | ?                                                          |
      | photo.necrosis=60 head_direction_degrees=0                                                                     | ?     | exudate                                                    |
      | photo.necrosis=60 exudate=heavy                                                                                | ?     | head_direction_degrees                                     |
      | photo.necrosis=60 exudate=heavy photo.scale=none                                                               | ?     | scale                                                      |
      | photo.area=6 exudate=heavy head_direction_degrees=0                                                            | ?     | necrosis_seen,slough_seen,granulation_seen,epithelial_seen |
      | necrosis_seen=true exudate=heavy length_cm=3 width_cm=2                                                        | ?     | head_to_toe_cm,side_to_side_cm                             |
      | photo.wounds=0 exudate=none necrosis_seen=false slough_seen=false granulation_seen=false epithelial_seen=false | ?     | closed                                                     |

  @REQ-HEAL-PUSH.3dfc8a
  Scenario Outline: With the head at <degrees> degrees, a wound of 3 by 2 cm scores <points>
    When a course has photo.area=6 head_direction_degrees=<degrees>
    Then the assessment has latest.size.head_to_toe_cm=<along> latest.size.side_to_side_cm=<across> latest.push.size_points=<points>

    Examples:
      | degrees | along | across | points |
      | 0       | 2     | 3      | 7      |
      | 90      | 3     | 2      | 7      |
      | 45      | 3.536 | 3.536  | 9      |

  @REQ-HEAL-VISIT.02faa9
  Scenario: A photo, and its reply at the next call
    When a synthetic wound beside a marker is assessed with its true outline
    Then the photo's reply, sent back as an earlier reply, gives the same size

  @REQ-HEAL-VISIT.02faa9
  Scenario Outline: New epithelium and the granulation ratio
    When a course has <visit>
    Then the assessment has latest.reepithelialisation_seen=<epithelium> latest.granulation_ratio=<ratio>

    Examples:
      | visit                                                                                | epithelium | ratio |
      | photo.granulation=70 photo.epithelial=8                                              | true       | 0.7   |
      | photo.slough=100                                                                     | false      | 0     |
      | photo.area=6                                                                         | ?          | ?     |
      | photo.granulation=70 photo.epithelial=8 epithelial_seen=false granulation_percent=20 | false      | 0.2   |
      | photo.slough=100 granulation_seen=true                                               | false      | ?     |
      | photo.granulation=70 slough_percent=60                                               | false      | ?     |

  @REQ-HEAL-VISIT.02faa9
  Scenario: A size by hand overrides the photo
    When a course has photo.area=6 area_cm2=9
    Then the assessment has latest.size.area_cm2=9 latest.size.evidence=caller_supplied

  @REQ-HEAL-FHIR.19cb09
  Scenario: A photo as FHIR
    When a synthetic wound beside a marker is assessed with its true outline
    Then as FHIR it is a preliminary report with observations and a device, and its area is coded
