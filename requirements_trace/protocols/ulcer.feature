Feature: Ulcer detection

  Background:
    Given a device with an ulcer classifier

  @REQ-ULCER-PATCHES.c5968c
  Scenario: Patches of ulcers and of healthy skin
    Then on dfu-patches, the ulcer AUC meets its limit
    And on dfu-patches, recall and specificity meet their limits

  @REQ-ULCER-SECOND-SOURCE.58485e
  Scenario: Diabetic against healthy crops
    Then on azh-types, the ulcer AUC meets its limit

  @REQ-ULCER-UNSEEN-CLINIC.21303e
  Scenario: The same crops, with their clinic left out of training
    Then on azh-types, the model that never saw that clinic meets the AUC limit

  @REQ-ULCER-WHOLE-FOOT.1098dd
  Scenario: Whole feet with a wound
    Then the wounds in whole photos of fuseg are detected and located

  @REQ-ULCER-WOUND-FREE.210eb9
  Scenario: Toes, nails, creases and the edges of limbs
    Then the listed wound-free crops of fuseg read as no ulcer

  @REQ-ULCER-REPLY.ef926e
  Scenario: What a classification says, and when there is none
    Then the synthetic wound is classified, located and not put down to diabetes
    And the classifier refuses a very dark photo and half of a JPEG
