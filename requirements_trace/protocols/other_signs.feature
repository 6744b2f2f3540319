Feature: The signs of other conditions

  @REQ-PSORIASIS.a4fc96
  Scenario Outline: Psoriasis: <sign>
    Given the device's findings of <sign> on photos of psoriasis that people labelled
    Then the mean pixel AUC around the labelled region meets the limit
    And the false alarms on the other photos are recorded

    Examples:
      | sign         |
      | erythema     |
      | induration   |
      | desquamation |

  @REQ-ECZEMA.d15854
  Scenario Outline: Eczema: <sign>
    Given the device's findings of <sign> on photos of eczema that people labelled
    Then the mean pixel AUC around the labelled region meets the limit
    And the false alarms on the other photos are recorded

    Examples:
      | sign            |
      | erythema        |
      | edema           |
      | oozing          |
      | excoriation     |
      | lichenification |
      | dryness         |

  @REQ-HAIR.c8739c
  Scenario: Hair density
    Given the device's findings of hair_density on photos of hair loss that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
