Feature: The surfaces in and around the wound

  @REQ-NECROSIS.ba5921
  Scenario: The criterion for necrosis
    Given the device's findings of necrosis on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-MACERATION.8b726b
  Scenario: The criterion for maceration
    Given the device's findings of maceration on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-BONE.5c74e2
  Scenario: The criterion for bone
    Given the device's findings of bone on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-GRANULATION.e681fa
  Scenario: The criterion for granulation
    Given the device's findings of granulation on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-SLOUGH.15a4c2
  Scenario: The criterion for slough
    Given the device's findings of slough on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-EPITHELIAL.ddf9c9
  Scenario: The criterion for epithelial
    Given the device's findings of epithelial on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-CALLUS.13ea9d
  Scenario: The criterion for callus
    Given the device's findings of callus on all photos that people labelled
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded
    And the mean pixel AUC around the labelled region meets the limit
    And the figures on model-labelled photos are recorded apart
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-ANATOMY.482b6c
  Scenario: Shares and places of the tissues
    Given the replies to all labelled photos, and to a synthetic scene
    Then in each bed, the tissues and the undetermined part make 100% to within the limit
    And the share of tissue on the wrong side of the bed's edge meets the limit

  @REQ-TISSUE-DFUTISSUE.e6fd80
  Scenario: Three tissues beside the published figures
    Then on the published test photos of dfutissue, these classes meet the limit:
      | Class       | Dhar et al. (2024) |
      | granulation | 0.941              |
      | slough      | 0.690              |
      | callus      | 0.783              |

  @REQ-TISSUE-CLINICIANS.4269cc
  Scenario Outline: The device and a clinician on <surface>
    Then on lutseg, the device's lead over an annotator for <surface> meets the limit

    Examples:
      | surface     |
      | granulation |
      | slough      |
      | necrosis    |
      | epithelial  |

  @REQ-MACERATION-MODEL-LABELLED.7746a8
  Scenario: Maceration against the model-labelled consensus
    Given the device's findings of maceration on the model-labelled photos
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-BONE-MODEL-LABELLED.2f15f3
  Scenario: Bone against the model-labelled consensus
    Given the device's findings of bone on the model-labelled photos
    Then the mean IoU of the photos that have it meets the limit
    And the false alarms on the other photos are recorded

  @REQ-BONE-FALSE-ALARMS.e9b926
  Scenario Outline: Bone on <photos>
    Given the device's findings of bone on <photos>
    Then the false alarms on the photos without it meet the limit

    Examples:
      | photos                          |
      | all photos that people labelled |
      | the model-labelled photos       |
