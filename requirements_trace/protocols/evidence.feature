Feature: Evidence that can be relied on

  @REQ-DATA-SOUND.a0f9b3
  Scenario: The data are checked before they are used
    Then the split has photos that people labelled
    And every file of the split is present, of the right size and without an unknown label

  @REQ-DATA-APART.817b5d
  Scenario: The data are compared with the bundle's own record
    Then no photo or group is in two splits, or shaped the bundle

  @REQ-INTENDED-USE.edfe83
  Scenario: The exclusions are served with the device
    Then the device's intended use speaks of not a cleared medical device, no depth, intact skin, dressing, ointment, blood and pus

  @REQ-EVIDENCE-IN-REPLY.d8d75d
  Scenario: A reply can be traced and weighed
    Then a reply repeats the request's id, and names the bundle and software described
    And a reply lists the surfaces described and no others, each with its described evidence
    And a reply to the caller's own outline says so, and measures that outline

  @REQ-ANNOTATOR-AGREEMENT.adfe2d
  Scenario: Annotators are compared with each other
    Then the agreement of each dataset's annotators is recorded, under each consensus rule

  @REQ-MODEL-LABELS.4eec98
  Scenario: Model-labelled masks are compared with published labels
    Then the model-labelled outlines that were drawn blind meet the limit against published ones
