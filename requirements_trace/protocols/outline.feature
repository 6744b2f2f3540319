Feature: The outline of the open wound

  @REQ-WOUND.b79715
  Scenario: The criterion for wound
    Given the device's findings of wound on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-WOUND-NONE-FOUND.eab84f
  Scenario: Skin without a wound
    Then synthetic skin beside a marker gives "no open wound found"

  @REQ-WOUND-FUSEG.e8c12a
  Scenario: Wound on fuseg
    Given the device's findings of wound on the photos of fuseg
    Then the Dice pooled over all photos meets the limit
    And the mean Dice of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-FUSEG-BEST.7997fd
  Scenario: Wound on fuseg, beyond published figures
    Given the device's findings of wound on the photos of fuseg
    Then the Dice pooled over all photos meets the limit
    And the mean Dice of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-PISEG.5c36a1
  Scenario: Wound on piseg
    Given the device's findings of wound on the photos of piseg
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-PISEG-HIGHER.5beb1b
  Scenario: Wound on piseg, higher target
    Given the device's findings of wound on the photos of piseg
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-MEDETEC.26870e
  Scenario: Wound on medetec
    Given the device's findings of wound on the photos of medetec
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-CHU.7ea37c
  Scenario: Wound on chu
    Given the device's findings of wound on the photos of chu
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-WOUND-LUTSEG.dec98b
  Scenario: Wound on lutseg
    Given the device's findings of wound on the photos of lutseg
    Then the mean IoU of the photos that have it meets the limit
    And on lutseg, the device's lead over an annotator for wound is recorded

  @REQ-WOUND-HEALTHY-SKIN.fbeacb
  Scenario: Healthy skin
    Given the crops that people labelled healthy
    Then the share that gives no wound meets the limit

  @REQ-WOUND-BACKGROUND.deb1d3
  Scenario: Background
    Given the crops that people labelled background
    Then the share that gives no wound or a refusal meets the limit
