//! The types of brine.h.

use std::ffi::{c_char, c_void};

opaque_types! {
    brine_source, brine_builder, brine_raw_input, brine_registry, brine_document, brine_array, brine_tensor,
    brine_state_dict, brine_checkpoint, brine_names, brine_table, brine_pickle_writer,
}

#[repr(C)]
pub(crate) struct ArrowArrayStream([u8; 0]);

#[cfg(test)]
spelled!(ArrowArrayStream => "struct ArrowArrayStream");

callbacks! {
    brine_release_fn(user: *mut c_void);
    brine_read_fn(user: *mut c_void, data: *mut c_void, capacity: usize, size: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_read_at_fn(user: *mut c_void, offset: u64, data: *mut c_void, size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_write_fn(user: *mut c_void, data: *const c_void, size: usize, error: *mut *mut brine_error) -> i32;
    brine_make_fn(user: *mut c_void, value: brine_value, builder: *mut brine_builder, result: *mut brine_result,
        error: *mut *mut brine_error) -> i32;
    brine_create_fn(user: *mut c_void, object: brine_value, native: *mut brine_native,
        error: *mut *mut brine_error) -> i32;
    brine_fill_fn(user: *mut c_void, object: brine_value, pointer: *mut c_void, error: *mut *mut brine_error) -> i32;
    brine_at_build_fn(user: *mut c_void, object: brine_value, builder: *mut brine_builder, input: *mut brine_raw_input,
        replacement: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_content_fn(user: *mut c_void, object: brine_value, builder: *mut brine_builder, content: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_find_class_fn(user: *mut c_void, module: brine_string, name: brine_string, is_known: *mut bool,
        reconstructor: *mut brine_reconstructor, error: *mut *mut brine_error) -> i32;
    brine_instruction_fn(user: *mut c_void, instruction: *const brine_instruction, error: *mut *mut brine_error) -> i32;
    brine_report_fn(user: *mut c_void, outcome: i32, name: brine_string, reason: brine_string,
        error: *mut *mut brine_error) -> i32;
    brine_sibling_fn(user: *mut c_void, name: brine_string, source: *mut *mut brine_source,
        error: *mut *mut brine_error) -> i32;
    brine_list_fn(user: *mut c_void, names: *mut brine_names, error: *mut *mut brine_error) -> i32;
    brine_replace_fn(user: *mut c_void, value: brine_value, builder: *mut brine_builder, is_replaced: *mut bool,
        replacement: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_in_band_fn(user: *mut c_void, value: brine_value, is_in_band: *mut bool, error: *mut *mut brine_error) -> i32;
    brine_progress_fn(user: *mut c_void, done: u64, total: u64, error: *mut *mut brine_error) -> i32;
    brine_select_fn(user: *mut c_void, all: *const brine_state_dict, selected: *mut *mut brine_state_dict,
        error: *mut *mut brine_error) -> i32;
    brine_note_fn(user: *mut c_void, note: brine_string, error: *mut *mut brine_error) -> i32;
}

records! {
    struct brine_string { data: *const c_char, size: usize }
    struct brine_strings { items: *const brine_string, count: usize }
    struct brine_string_pair { first: brine_string, second: brine_string }
    struct brine_bytes { data: *const c_void, size: usize }
    struct brine_buffer { data: *const c_void, size: usize, owner: *mut c_void, release: brine_release_fn }
    struct brine_error { status: i32, has_offset: bool, offset: u64, what: *const c_char, message: brine_string,
        file: brine_string, member: brine_string, opcode: brine_string, tensor: brine_string, path: brine_string }
    struct brine_limit { which: i32, floor: u64, per_input_byte: u64 }
    struct brine_limits { items: *const brine_limit, count: usize }
    struct brine_output { buffer: *mut brine_buffer, path: *const c_char, write: brine_write_fn, user: *mut c_void }
    union brine_value_as { integer: i64, floating: f64, handle: u64 }
    struct brine_value { kind: i32, r#as: brine_value_as }
    struct brine_entry { key: brine_value, value: brine_value }
    struct brine_value_info { resolved: brine_value, r#type: brine_value, module: brine_string, name: brine_string,
        args: brine_value, id: brine_value, state: brine_value, has_state: bool, is_ordered: bool, is_python2: bool,
        is_tensor: bool, is_array: bool, is_created: bool, items_were_added: bool, has_base: bool, callee: brine_value,
        callee_args: brine_value, base: brine_value, from_base: usize, python_type: i32 }
    struct brine_reading { role: i32, is_guess: bool, is_partial: bool, content: brine_value, zone: brine_string,
        nanoseconds: i64 }
    struct brine_native { pointer: *mut c_void, destroy: brine_release_fn, r#type: usize }
    struct brine_result { native: brine_native, has_value: bool, value: brine_value }
    struct brine_reconstructor { struct_size: usize, user: *mut c_void, make: brine_make_fn, create: brine_create_fn,
        fill: brine_fill_fn, at_build: brine_at_build_fn }
    struct brine_load_options { struct_size: usize, limits: brine_limits, strict: bool, borrow_buffers: bool,
        python2_strings: i32, buffers: *const brine_bytes, buffer_count: usize, classes: *const brine_registry,
        find_class: brine_find_class_fn, persistent_load: brine_make_fn, user: *mut c_void }
    struct brine_document_info { bytes_read: u64, protocol: i32 }
    struct brine_instruction { offset: u64, opcode: brine_string, open_marks: usize, has_argument: bool,
        argument: brine_value }
    struct brine_text_options { struct_size: usize, limits: brine_limits, width: usize, indent: usize,
        full: bool }
    struct brine_timezone { has_offset: bool, offset: i64, key: brine_string, name: brine_string }
    struct brine_datetime { year: i32, month: i32, day: i32, hour: i32, minute: i32, second: i32, microsecond: i32,
        fold: bool, has_zone: bool, zone: brine_timezone }
    struct brine_timedelta { days: i32, seconds: i32, microseconds: i32 }
    struct brine_decimal { form: i32, is_negative: bool, digits: brine_string, exponent: i64 }
    struct brine_fraction { numerator: brine_value, denominator: brine_value }
    struct brine_path { text: brine_string, is_windows: bool, is_pure: bool }
    struct brine_range { start: i64, stop: i64, step: i64 }
    struct brine_slice { start: brine_value, stop: brine_value, step: brine_value }
    struct brine_collection { content: brine_value, max_length: brine_value, factory: brine_value,
        typecode: brine_string }
    union brine_python_as { datetime: brine_datetime, timedelta: brine_timedelta, timezone: brine_timezone,
        decimal: brine_decimal, fraction: brine_fraction, uuid: [u8; 16], path: brine_path, range: brine_range,
        slice: brine_slice, collection: brine_collection }
    struct brine_python { r#type: i32, text: brine_string, r#as: brine_python_as }
    struct brine_array_info { kind: i32, dtype: i32, dtype_name: brine_string, item_size: usize, rank: usize,
        shape: *const i64, strides: *const i64, element_count: u64, stored_bytes: brine_bytes,
        field_count: usize, time_unit: brine_string, time_multiple: i64, subclass: brine_value, is_scalar: bool, is_big_endian: bool,
        has_objects: bool, has_mask: bool }
    struct brine_tensor_info { tensor: *const brine_tensor, name: brine_string, dtype: i32, layout: i32,
        dtype_name: brine_string, device: brine_string, rank: usize, shape: *const i64, strides: *const i64,
        storage_offset: i64, element_count: u64, size_bytes: u64, identity: u64, storage_identity: u64,
        storage_size_bytes: u64, storage_key: brine_string, quantization_axis: i64, is_readable: bool,
        is_contiguous: bool, is_parameter: bool, requires_grad: bool, is_conj: bool, is_neg: bool, is_meta: bool,
        is_quantized: bool }
    struct brine_summary { tensors: u64, parameters: u64, bytes: u64, tied: u64, hidden: u64 }
    struct brine_destination { name: brine_string, data: *mut c_void, size: usize, dtype: i32, rank: usize,
        shape: *const i64 }
    struct brine_load_into_options { struct_size: usize, partial: bool, convert: bool, compare_only: bool,
        threads: i32, report: brine_report_fn, user: *mut c_void, ignore_unexpected: bool }
    struct brine_checkpoint_info { format: i32, root: brine_value, document: *const brine_document,
        wrappers: *const i32, wrapper_count: usize, trailing_bytes: u64 }
    struct brine_dump_options { struct_size: usize, limits: brine_limits, has_protocol: bool, protocol: i32,
        replace: brine_replace_fn, in_band: brine_in_band_fn, user: *mut c_void, document: *const brine_document,
        note: brine_note_fn, respell: bool }
    struct brine_save_options { struct_size: usize, limits: brine_limits, has_dtype: bool, dtype: i32, threads: i32,
        progress: brine_progress_fn, user: *mut c_void, note: brine_note_fn, dtype_pattern: brine_string,
        metadata: *const brine_string_pair, metadata_count: usize, tied_once: bool, trim: bool }
    struct brine_selection { listing: i32, under: brine_string, strip_prefixes: brine_strings, includes: brine_strings,
        excludes: brine_strings, renames: *const brine_string_pair, rename_count: usize }
    struct brine_stats_options { struct_size: usize, selection: brine_selection, bins: usize, threads: i32,
        progress: brine_progress_fn, user: *mut c_void }
    struct brine_tensor_stats { name: brine_string, count: u64, nan: u64, inf: u64, zeros: u64, has_finite: bool,
        min: f64, max: f64, mean: f64, std: f64, histogram: *const u64, bins: usize, unreadable: *const brine_error }
    struct brine_stats_report { tensors: *const *const brine_tensor_stats, count: usize, notes: brine_strings,
        json: brine_string }
    struct brine_diff_options { struct_size: usize, selection: brine_selection, has_tolerance: bool, atol: f64,
        rtol: f64, tensors_only: bool, threads: i32, progress: brine_progress_fn, user: *mut c_void }
    struct brine_change { name: brine_string, kind: i32, a: brine_string, b: brine_string, compared: u64,
        differing: u64, not_finite: u64, max_abs_diff: f64, max_rel_diff: f64 }
    struct brine_diff_report { is_same: bool, only_in_a: brine_strings, only_in_b: brine_strings,
        changed: *const *const brine_change, changed_count: usize, not_compared: *const brine_string_pair,
        not_compared_count: usize, same_tensors: u64, notes: brine_strings, json: brine_string }
    struct brine_check_options { struct_size: usize, load: *const brine_load_options, allow: brine_strings, each: bool,
        access: i32, threads: i32, progress: brine_progress_fn, user: *mut c_void }
    struct brine_file_check { file: brine_string, format: i32, globals: brine_strings, unknown: brine_strings,
        refused: brine_strings, tensors: u64, unreadable_tensors: u64, verified_crcs: u64, notes: brine_strings,
        error: *const brine_error, json: brine_string }
    struct brine_check_report { is_ok: bool, files: *const *const brine_file_check, count: usize,
        skipped: *const brine_string_pair, skipped_count: usize }
    struct brine_convert_report { tensors: usize, hidden: usize }
    struct brine_convert_options { struct_size: usize, load: *const brine_load_options,
        save: *const brine_save_options, format: i32, listing: i32, has_protocol: bool, protocol: i32,
        select: brine_select_fn, note: brine_note_fn, user: *mut c_void, access: i32, drop: brine_strings,
        max_shard_size: u64, under: brine_string, keep_classes: bool, respell: bool }
    struct brine_table_options { struct_size: usize, limits: brine_limits, columns: *const brine_string,
        column_count: usize }
    struct brine_table_info { row_count: u64, names: *const brine_string, column_count: usize,
        notes: *const brine_string, note_count: usize }
}
