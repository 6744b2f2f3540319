Feature: Photos as people send them

  @REQ-PHOTO-FORMATS.2822ce
  Scenario Outline: One picture in each <way>
    Given the photo that the device outlines best, or else a synthetic one
    Then in each <way>, its wound overlaps that of a plain PNG by the limit

    Examples:
      | way         |
      | format      |
      | orientation |

  @REQ-PHOTO-FEW-COLOURS.dd4e60
  Scenario: One picture in fewer colours
    Given the photo that the device outlines best, or else a synthetic one
    Then reduced to a palette PNG, its wound overlaps that of the full-colour PNG by the limit

  @REQ-PHOTO-DAMAGED.c591ce
  Scenario Outline: The caller sends <file>, which gives <reason>
    When the caller sends <file>, made from a synthetic scene
    Then the photo is refused with INVALID_ARGUMENT and <reason>, and a message

    Examples:
      | file           | reason            |
      | an empty file  | PHOTO_EMPTY       |
      | a text file    | PHOTO_UNSUPPORTED |
      | half of a JPEG | PHOTO_TRUNCATED   |
      | half of a PNG  | PHOTO_TRUNCATED   |

  @REQ-PHOTO-LIMITS.6ba4c0
  Scenario: The limits are stated
    Then the limits that the device states meet those required

  @REQ-PHOTO-LIMITS.6ba4c0
  Scenario Outline: At a limit: <file>
    When the caller sends <file>, made from a synthetic scene
    Then the photo is assessed

    Examples:
      | file                       |
      | a photo of the most bytes  |
      | a photo of the most pixels |
      | a photo of the least side  |

  @REQ-PHOTO-LIMITS.6ba4c0
  Scenario Outline: Beyond a limit: <file>
    When the caller sends <file>, made from a synthetic scene
    Then the photo is refused with <code> and <reason>, and a message

    Examples:
      | file                      | code               | reason                |
      | a photo of one byte more  | RESOURCE_EXHAUSTED | PHOTO_TOO_LARGE       |
      | a photo of one row more   | RESOURCE_EXHAUSTED | PHOTO_TOO_MANY_PIXELS |
      | a photo of one pixel less | INVALID_ARGUMENT   | PHOTO_TOO_SMALL       |

  @REQ-PHOTO-ANSWERED.4d83e5
  Scenario: Every labelled photo is sent
    Then no labelled photo makes the device fail

  @REQ-GATE-REFUSES.e0d795
  Scenario Outline: The gate answers <file> with <reason>
    When the caller sends <file>, made from a synthetic scene
    Then the photo is refused with INVALID_ARGUMENT and <reason>, and a message

    Examples:
      | file                  | reason              |
      | a very dark photo     | PHOTO_TOO_DARK      |
      | a burnt-out photo     | PHOTO_TOO_BRIGHT    |
      | a very blurred photo  | PHOTO_TOO_BLURRED   |
      | a photo of blue cloth | PHOTO_SHOWS_NO_SKIN |

  @REQ-GATE-RATE.2c509c
  Scenario: Refusals of clinics' photos
    Given the device's replies to the photos of fuseg, piseg, medetec, chu and lutseg
    Then the share that is refused meets the limit
    And no band of skin tone is refused more often than chance explains
