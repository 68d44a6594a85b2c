"""The signs that common sense gives to weights. A few topics could teach any nonsense."""

_FOR = frozenset(
    """
    label column_header_names_it lead_in opening_word word_before_its_form subject_of_its_clause
    label_among_other_words word_of_a_label share_of_the_label label_ends_in_its_own
    label_is_its_name pattern type amount instance share_of_the_pattern ends_in_an_instance
    class_name class_label class_name_in_part class_label_in_part class_around_it
    link_address_names_it marked_up_for_machines a_whole_day stated first_since_the_title
    the_largest usual_on_its_site only_stated all_its_items
    of_a_usual_form describes_a_term before_the_next_field
    after_the_last_field a_line_before_the_next_field a_line_after_the_last_field
    between_its_neighbours fills_its_cell is_an_element whole_line opens_its_line first_line
    said_again records each_has_a_link found_as_boxes found_as_partition found_as_fields
    in_the_records_head first_varying_line in_an_article in_a_box_with_the_title

    words_in_the_heads_title share_of_the_heads_title part_of_the_heads_title opens_the_heads_title
    largest_on_the_page h1 the_only_h1 root_of_the_header_tree prose_follows

    slot_has_its_label slot_has_its_class slot_has_its_form slot_has_its_instance
    in_the_order_of_the_record own_score as_in_other_records

    share_of_the_text amount_of_text common_markup alike open_alike has_its_fields
    a_field_in_every_record a_typed_field_once a_named_field_once open_after_a_description
    share_of_the_fields under_its_heading its_class open_with_a_heading open_after_a_gap
    rows_or_terms
    """.split()
)
_AGAINST = frozenset(
    """
    another_fields_label unknown_label later_in_the_labelled_text label_is_a_link
    label_is_a_plain_line label_is_a_line_of_its_text no_day later_in_the_record label_of_a_control
    later_line_of_the_value lead_in_within_a_text lead_in_in_prose within_another_fields_pattern
    ends_in_another_field holds_another_field of_another_type holds_another_type
    another_fields_class lacks_its_form no_value zero stated_in_part only_stated_in_part
    stated_by_its_name_in_part stated_of_something_else stated_after_others another_value_is_stated
    labelled_elsewhere after_others on_every_page_of_its_site outside_its_records is_a_label
    holds_a_label cuts_a_token in_a_sentence hidden struck_out called_former on_a_control
    column_header in_a_menu in_a_widget in_a_note in_an_aside in_a_list_of_like_things
    lines_from_the_title far_before_the_title in_brackets opens_in_lower_case mixes_links_and_text
    mixes_looks words_before_it words_after_it ends_the_heads_title one_of_like_lines
    opens_with_a_label holds_another_label uneven_lengths share_of_links gaps_within
    open_within_a_box other_markup prose_since_the_title very_short

    one_of_many_like_headings late after_a_section heads_a_section only_small_words
    adds_to_another_heading leads_to_the_front_page the_sites_name

    its_like_goes_on slot_has_dates_in_no_order others_lack_the_slot slot_repeats_a_text
    slot_is_constant slot_has_another_field holds_constant_lines edged_by_a_constant_line
    others_have_another_field_here others_have_it_elsewhere others_have_nothing_here

    open_without_their_first_field like_openings_outside cuts_a_link text_between_records
    one_record_is_most an_unlike_record opening_recurs_within same_texts tiny_records too_few_parts
    all_fields_again records_without_fields its_fields_are_missing a_typed_field_again
    a_named_field_again a_typed_field_lacking a_named_field_lacking open_with_a_description
    fields_after_a_description prose_outside text_before text_after records_left_out
    peers_within_records fields_beside_the_list cuts_a_description part_of_a_term join_rows_of_data
    end_in_a_heading cut_a_box holds_the_title above_the_title far_from_the_title scattered
    its_heading_is_elsewhere
    """.split()
)
# What these say depends on the form of the value: digits speak for a code and against a name.
_BY_FORM = frozenset(
    """
    one_word many_words very_many_words like_a_name small_words has_digits no_letters like_a_code
    prose ends_a_sentence slot_has_many_words slot_has_digits share_of_the_record several_lines
    longest_of_the_record its_like_goes_on share_of_the_description
    """.split()
)
_OF_ANY_FORM = ("any", "one", "many", "record")


def bounds(trait: str, id: str) -> tuple[float | None, float | None]:
    if id in _BY_FORM and trait in _OF_ANY_FORM:
        return 0, 0
    return 0 if id in _FOR else None, 0 if id in _AGAINST else None


def sign(id: str) -> int:
    return (id in _FOR) - (id in _AGAINST)
