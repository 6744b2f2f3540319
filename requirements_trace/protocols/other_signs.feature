Feature: The signs of other conditions

  @REQ-SIGNS-APART.0fcf67
  Scenario: Signs stand apart from the wounds
    Given the bundle's signs
    And the replies to all labelled photos, and to a synthetic scene
    Then every reply measures each sign as a share of the photo, and under no wound
    And the gap between a sign's area and its mask's meets the limit
    And the signs are the same with the caller's outline, and are assessed on skin without a wound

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
