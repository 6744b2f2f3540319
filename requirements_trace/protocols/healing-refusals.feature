Feature: Visits that are refused
  A course is written as name=value pairs of the API's fields, with ; between visits.
  The photo. names make up an earlier reply, and ? is an absent answer.

  @REQ-HEAL-REFUSALS.963936
  Scenario Outline: An impossible course
    When a course has <course>
    Then the course is refused, naming <field>

    Examples:
      | course                                                                    | field                                                    |
      | temperature_celsius=98.6                                                  | visits.0.clinical.temperature_celsius                    |
      | temperature_celsius=NaN                                                   | visits.0.clinical.temperature_celsius                    |
      | white_cells_per_mm3=12                                                    | visits.0.clinical.white_cells_per_mm3                    |
      | head_direction_degrees=400                                                | visits.0.clinical.head_direction_degrees                 |
      | exudate=9                                                                 | visits.0.clinical.exudate                                |
      | area_cm2=4; day=0 area_cm2=3                                              | visits.1.time                                            |
      | area_cm2=4; time=2025-01-01T09:00Z area_cm2=3                             | visits.1.time                                            |
      | time=2025-01-01T10:00+01:00 area_cm2=4; time=2025-01-01T09:00Z area_cm2=3 | visits.1.time                                            |
      | time=01/02/2025 area_cm2=4                                                | visits.0.time                                            |
      | time=2025-01-01T09:00 area_cm2=4                                          | visits.0.time                                            |
      | time=2925-01-01 area_cm2=4                                                | visits.0.time                                            |
      | time=0025-01-01 area_cm2=4                                                | visits.0.time                                            |
      | day=0                                                                     | visits.0                                                 |
      | area_cm2=-1                                                               | visits.0.by_hand.area_cm2                                |
      | length_cm=250 width_cm=3                                                  | visits.0.by_hand.length_cm                               |
      | area_cm2=4 error_percent=0.1                                              | visits.0.by_hand.error_percent                           |
      | head_to_toe_cm=3                                                          | visits.0.by_hand                                         |
      | perimeter_cm=3                                                            | visits.0.by_hand                                         |
      | length_cm=3 width_cm=0                                                    | visits.0.by_hand                                         |
      | area_cm2=600 length_cm=3 width_cm=2                                       | visits.0.by_hand                                         |
      | area_cm2=20 perimeter_cm=2                                                | visits.0.by_hand                                         |
      | slough_percent=120                                                        | visits.0.findings.slough_percent                         |
      | slough_percent=60 granulation_percent=60                                  | visits.0.findings                                        |
      | slough_percent=60 slough_seen=false                                       | visits.0.findings                                        |
      | closed=true necrosis_seen=true                                            | visits.0.findings                                        |
      | closed=true area_cm2=4                                                    | visits.0                                                 |
      | dry_stable_eschar=true necrosis_seen=false                                | visits.0                                                 |
      | photo.wounds=2 wound_number=3                                             | visits.0.wound_number                                    |
      | area_cm2=4 wound_number=1                                                 | visits.0.wound_number                                    |
      | photo.area=6 photo.error=0                                                | visits.0.earlier_reply                                   |
      | photo.slough=140                                                          | visits.0.earlier_reply.wounds.0.surfaces.1.share_percent |

  @REQ-HEAL-REFUSALS.963936
  Scenario Outline: A request with <what>
    When a healing request holds <what>
    Then the course is refused, naming <field>

    Examples:
      | what                         | field                         |
      | no visit                     | visits                        |
      | 201 visits                   | visits                        |
      | 17 photos                    | visits                        |
      | a file that is no photo      | visits.0.photo                |
      | a marker of 2 mm             | visits.0.scale.marker_side_mm |
      | a scale without a photo      | visits.0.scale                |
      | a photo and an earlier reply | visits.0.earlier_reply        |
      | an empty earlier reply       | visits.0.earlier_reply        |
