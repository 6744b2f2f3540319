Feature: Serving

  @REQ-SERVE-OWN-ANSWER.e026e2
  Scenario: Callers send different synthetic wounds at the same time
    Then four callers at once each get the answer that their photo gets alone

  @REQ-SERVE-PARITY.e1a180
  Scenario: The server is compared with the embedded backend
    Then the server's answers agree with the embedded backend's, by the limits

  @REQ-SERVE-GPU.caf53a
  Scenario: A server on a GPU is compared with the embedded backend
    Given the server runs its models on a GPU
    Then the server's answers agree with the embedded backend's, by the limits
