Feature: Erythema of pressure injuries

  @REQ-ERYTHEMA.f6096d
  Scenario: The criterion for erythema
    Given the device's findings of erythema on the photos of piseg
    Then the mean pixel AUC around the labelled region meets the limit
    And the false alarms on the other photos are recorded
    And the metrics, subgroups, areas and worst cases are recorded

  @REQ-ERYTHEMA-OVERLAP.1a638a
  Scenario: The overlap of erythema
    Given the device's findings of erythema on the photos of piseg
    Then the mean IoU of the photos that have it meets the limit
