Feature: Advice on review and debridement
  A course is written as name=value pairs of the API's fields, with ; between visits.
  The photo. names make up an earlier reply, and ? is an absent answer.

  @REQ-HEAL-REVIEW.80a633
  Scenario Outline: Review of a clean wound
    When a clean, uninfected wound on the trunk has instead <signs>
    Then the assessment has advice.urgency=<urgency> advice.rules=<rules> advice.missing=?

    Examples:
      | signs                                            | urgency | rules                     |
      | temperature_celsius=38 white_cells_per_mm3=12000 | routine | clean-bed                 |
      | temperature_celsius=36 white_cells_per_mm3=4000  | routine | clean-bed                 |
      | odour=true                                       | routine | clean-bed                 |
      | temperature_celsius=38.1                         | urgent  | systemic-signs,clean-bed  |
      | temperature_celsius=35.9                         | urgent  | systemic-signs,clean-bed  |
      | white_cells_per_mm3=12001                        | urgent  | systemic-signs,clean-bed  |
      | white_cells_per_mm3=3999                         | urgent  | systemic-signs,clean-bed  |
      | spreading_redness=true                           | prompt  | spreading-signs,clean-bed |
      | fluctuance=true                                  | prompt  | spreading-signs,clean-bed |
      | pus=true                                         | prompt  | pus,clean-bed             |
      | bone_seen=true                                   | prompt  | visible-bone,clean-bed    |

  @REQ-HEAL-REVIEW.80a633
  Scenario Outline: A fever is urgent whatever else is known
    When a course has <course> temperature_celsius=39
    Then the assessment has advice.urgency=urgent

    Examples:
      | course                           |
      | day=0                            |
      | photo.wounds=0                   |
      | photo.wounds=2                   |
      | closed=true                      |
      | site=heel dry_stable_eschar=true |

  @REQ-HEAL-REVIEW.80a633
  Scenario: Bone raises a review before a wound is picked
    When a course has photo.wounds=2 photo.bone=3
    Then the assessment has advice.urgency=prompt advice.rules=visible-bone latest.to_confirm=bone

  @REQ-HEAL-DEBRIDEMENT.10f410
  Scenario Outline: Debridement
    When a clean, uninfected wound on the trunk has instead <changes>
    Then the assessment has advice.urgency=<urgency> advice.debridement=<debridement> advice.rules=<rules>

    Examples:
      | changes                                                                            | urgency | debridement | rules                                         |
      | granulation_percent=10                                                             | routine | not_needed  | clean-bed                                     |
      | slough_seen=true granulation_percent=50                                            | routine | dressings   | mostly-granulation                            |
      | slough_seen=true granulation_percent=49                                            | routine | consider    | little-granulation                            |
      | necrosis_seen=true dry_stable_eschar=true granulation_seen=false                   | routine | consider    | little-granulation                            |
      | necrosis_seen=true odour=true                                                      | prompt  | surgical    | infected-tissue                               |
      | slough_seen=true pus=true                                                          | prompt  | surgical    | pus,infected-tissue                           |
      | slough_seen=true fluctuance=true                                                   | prompt  | surgical    | spreading-signs,infected-tissue               |
      | necrosis_seen=true white_cells_per_mm3=15000                                       | urgent  | surgical    | systemic-signs,infected-tissue                |
      | necrosis_seen=true odour=true site=leg perfusion=adequate                          | prompt  | surgical    | infected-tissue                               |
      | necrosis_seen=true odour=true site=heel perfusion=adequate dry_stable_eschar=false | prompt  | surgical    | infected-tissue                               |
      | necrosis_seen=true site=heel perfusion=adequate dry_stable_eschar=true             | routine | not_advised | stable-heel-eschar                            |
      | necrosis_seen=true site=foot perfusion=poor                                        | routine | not_advised | poor-perfusion                                |
      | necrosis_seen=true site=heel perfusion=poor                                        | routine | not_advised | poor-perfusion                                |
      | necrosis_seen=true site=leg                                                        | routine | not_advised | unknown-perfusion                             |
      | necrosis_seen=true site=? aetiology=diabetic_foot                                  | routine | not_advised | unknown-perfusion                             |
      | necrosis_seen=true site=leg perfusion=poor temperature_celsius=39                  | urgent  | not_advised | systemic-signs,poor-perfusion,infected-tissue |

  @REQ-HEAL-UNKNOWN.8401c4
  Scenario Outline: A missing answer
    When a clean, uninfected wound on the trunk has instead <changes>
    Then the assessment has advice.urgency=<urgency> advice.debridement=<debridement> advice.missing=<missing>

    Examples:
      | changes                                                                           | urgency      | debridement | missing                          |
      | temperature_celsius=?                                                             | undetermined | not_needed  | temperature_celsius              |
      | spreading_redness=? fluctuance=? pus=?                                            | undetermined | not_needed  | spreading_redness,fluctuance,pus |
      | bone_seen=?                                                                       | undetermined | not_needed  | bone_seen                        |
      | necrosis_seen=? granulation_percent=90                                            | routine      | cannot_tell | necrosis_seen                    |
      | slough_seen=true                                                                  | routine      | cannot_tell | granulation_percent              |
      | slough_percent=90 slough_seen=? granulation_percent=10 white_cells_per_mm3=?      | undetermined | cannot_tell | white_cells_per_mm3              |
      | slough_seen=true granulation_percent=10 odour=?                                   | undetermined | cannot_tell | odour                            |
      | slough_seen=true granulation_percent=10 site=?                                    | routine      | cannot_tell | site,perfusion                   |
      | slough_seen=true granulation_percent=10 site=leg                                  | routine      | not_advised | perfusion                        |
      | necrosis_seen=true granulation_percent=10 odour=true site=heel perfusion=adequate | prompt       | cannot_tell | dry_stable_eschar                |

  @REQ-HEAL-UNKNOWN.8401c4
  Scenario: An earlier visit's answers do not carry over
    When a clean, uninfected wound on the trunk has instead day=0; day=7 area_cm2=4
    Then the assessment has advice.urgency=undetermined advice.debridement=cannot_tell

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: Verified necrosis decides
    When a patient without signs of infection has photo.necrosis=80 exudate=light head_direction_degrees=0
    Then the assessment has advice.debridement=consider latest.push.total=12
    And the assessment has provisional_advice=? latest.provisional_push=? latest.to_confirm=?

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: Investigational necrosis is provisional
    When a patient without signs of infection has photo.necrosis=80 photo.tissues=investigational exudate=light head_direction_degrees=0
    Then the assessment has advice.debridement=cannot_tell latest.push.total=?
    And the assessment has provisional_advice.debridement=consider latest.provisional_push.total=12
    And the assessment has latest.to_confirm=granulation,slough,necrosis,bone,epithelial

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: Investigational bone raises a review
    When a patient without signs of infection has photo.bone=0.5 photo.tissues=investigational
    Then the assessment has advice.urgency=prompt advice.rules=visible-bone advice.rules.0.provisional=true

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: An investigational clean bed lowers nothing
    When a patient without signs of infection has photo.granulation=100 photo.tissues=investigational
    Then the assessment has advice.urgency=undetermined provisional_advice.urgency=undetermined
    And the assessment has advice.debridement=cannot_tell provisional_advice.debridement=not_needed

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: The clinician rules out what the device saw
    When a clean, uninfected wound on the trunk has instead photo.bone=20 photo.necrosis=80 photo.tissues=investigational
    Then the assessment has advice.urgency=routine advice.debridement=not_needed

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: An investigational outline
    When a course has photo.outline=investigational head_direction_degrees=0
    Then the assessment has latest.push.size_points=? latest.provisional_push.size_points=7
    And the assessment has latest.to_confirm=wound flags=OUTLINE_INVESTIGATIONAL

  @REQ-HEAL-INVESTIGATIONAL.cd7b4c
  Scenario: A confirmed outline
    When a course has photo.outline=investigational head_direction_degrees=0 outline_confirmed=true
    Then the assessment has latest.push.size_points=7 latest.to_confirm=? flags=?
