Feature: Size in the real world

  @REQ-SIZE-MARKER.2969f5
  Scenario: A wound of known area beside a marker
    Then for synthetic scenes of known size, the marker's area for the true mask meets the limit:
      | Tilt in degrees | Direction of tilt | Turn of marker |
      | 0               | 0                 | 0              |
      | 15              | 45                | 20             |
      | 30              | 0                 | 45             |
      | 30              | 90                | 10             |
      | 30              | 210               | 70             |
      | 30              | 270               | 130            |

  @REQ-SIZE-MARKER.2969f5
  Scenario: The marker is not wound
    Then an outline drawn around both wound and marker leaves the marker out

  @REQ-SIZE-OTHER-SCALES.052a05
  Scenario Outline: With <scale>, a pixel is <pixel> mm
    When the caller outlines a rhombus of 400 by 300 pixels and gives <scale>
    Then its area, perimeter, length and width are those of pixels of <pixel> mm
    And the reply says that the scale is not corrected for tilt

    Examples:
      | scale                   | pixel |
      | a pixel's size          | 0.1   |
      | a ruler                 | 0.1   |
      | a distance and a sensor | 0.1   |
      | twice that distance     | 0.2   |
      | a 35 mm equivalent      | 0.1   |

  @REQ-SIZE-NO-GUESS.261e43
  Scenario: No scale
    When the caller outlines a rhombus of 400 by 300 pixels and gives no scale
    Then the reply has pixels and no centimetres

  @REQ-SIZE-NO-GUESS.261e43
  Scenario: A missing marker
    When the caller names a marker that is not in the photo
    Then the photo is refused with INVALID_ARGUMENT and MARKER_NOT_FOUND, and a message

  @REQ-SIZE-NO-GUESS.261e43
  Scenario: A distance without optics
    When the caller outlines a rhombus of 400 by 300 pixels and gives a distance alone
    Then the photo is refused with INVALID_ARGUMENT and CAMERA_UNKNOWN, and a message

  @REQ-SIZE-CUT-OFF.738ed6
  Scenario: A wound at the edge of the frame
    Then a wound at the photo's edge is marked as cut off, and one within it is not
