//! The functions of brine.h.

use super::types::*;
use std::ffi::{c_char, c_void};

functions! {
    brine_version() -> *const c_char;
    brine_borrow(data: *const c_void, size: usize) -> brine_buffer;
    brine_buffer_free(buffer: *mut brine_buffer);
    brine_status_name(status: i32) -> *const c_char;
    brine_error_free(error: *mut brine_error);
    brine_fail(error: *mut *mut brine_error, status: i32, message: brine_string) -> i32;
    brine_preset_limit(preset: i32, which: i32, limit: *mut brine_limit, error: *mut *mut brine_error) -> i32;
    brine_source_from_file(path: *const c_char, access: i32, source: *mut *mut brine_source,
        error: *mut *mut brine_error) -> i32;
    brine_source_from_buffer(bytes: brine_buffer, source: *mut *mut brine_source, error: *mut *mut brine_error) -> i32;
    brine_source_from_callback(size: u64, read_at: brine_read_at_fn, user: *mut c_void, release: brine_release_fn,
        source: *mut *mut brine_source, error: *mut *mut brine_error) -> i32;
    brine_source_free(source: *mut brine_source);
    brine_format_name(format: i32) -> *const c_char;
    brine_detect_format(source: *const brine_source, format: *mut i32, description: *mut brine_string,
        error: *mut *mut brine_error) -> i32;
    brine_kind_name(kind: i32) -> *const c_char;
    brine_measure(value: brine_value, size: *mut u64, error: *mut *mut brine_error) -> i32;
    brine_as_bool(value: brine_value, truth: *mut bool, error: *mut *mut brine_error) -> i32;
    brine_as_int64(value: brine_value, number: *mut i64, error: *mut *mut brine_error) -> i32;
    brine_as_uint64(value: brine_value, number: *mut u64, error: *mut *mut brine_error) -> i32;
    brine_as_double(value: brine_value, number: *mut f64, error: *mut *mut brine_error) -> i32;
    brine_as_complex(value: brine_value, real: *mut f64, imag: *mut f64, error: *mut *mut brine_error) -> i32;
    brine_as_str(value: brine_value, text: *mut brine_string, error: *mut *mut brine_error) -> i32;
    brine_as_bytes(value: brine_value, bytes: *mut brine_bytes, error: *mut *mut brine_error) -> i32;
    brine_as_big_integer(value: brine_value, bytes: *mut brine_bytes, error: *mut *mut brine_error) -> i32;
    brine_as_global(value: brine_value, module: *mut brine_string, name: *mut brine_string,
        error: *mut *mut brine_error) -> i32;
    brine_as_enum_member(value: brine_value, r#type: *mut brine_value, member: *mut brine_value, is_by_name: *mut bool,
        error: *mut *mut brine_error) -> i32;
    brine_size(value: brine_value, size: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_items(value: brine_value, first: usize, items: *mut brine_value, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_entries(value: brine_value, first: usize, entries: *mut brine_entry, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_attrs(value: brine_value, first: usize, attrs: *mut brine_entry, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_get(value: brine_value, key: brine_value, found: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_get_str(value: brine_value, key: brine_string, found: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_attr(value: brine_value, name: brine_string, found: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_at_path(value: brine_value, path: brine_string, found: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_at_path_with(value: brine_value, path: brine_string, limits: *const brine_limits, found: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_contains(value: brine_value, key: brine_value, is_there: *mut bool, error: *mut *mut brine_error) -> i32;
    brine_contains_str(value: brine_value, key: brine_string, is_there: *mut bool, error: *mut *mut brine_error) -> i32;
    brine_describe(value: brine_value, info: *mut brine_value_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_object_items(object: brine_value, first: usize, items: *mut brine_value, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_object_entries(object: brine_value, first: usize, entries: *mut brine_entry, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_object_kwargs(object: brine_value, first: usize, kwargs: *mut brine_entry, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_object_calls(object: brine_value, first: usize, calls: *mut brine_value, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_earlier_states(value: brine_value, first: usize, states: *mut brine_value, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_reading_of(value: brine_value, reading: *mut brine_reading, reading_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_reading_as(value: brine_value, role: i32, reading: *mut brine_reading, reading_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_elements_of(value: brine_value, elements: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_as_native(value: brine_value, r#type: usize, pointer: *mut *mut c_void, error: *mut *mut brine_error) -> i32;
    brine_raw_read(input: *mut brine_raw_input, size: u64, bytes: *mut brine_bytes,
        error: *mut *mut brine_error) -> i32;
    brine_raw_load(input: *mut brine_raw_input, root: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_registry_new(registry: *mut *mut brine_registry, error: *mut *mut brine_error) -> i32;
    brine_registry_free(registry: *mut brine_registry);
    brine_registry_add(registry: *mut brine_registry, module: brine_string, name: brine_string,
        reconstructor: *const brine_reconstructor, error: *mut *mut brine_error) -> i32;
    brine_registry_add_extension(registry: *mut brine_registry, module: brine_string, name: brine_string, code: i32,
        error: *mut *mut brine_error) -> i32;
    brine_registry_add_type(registry: *mut brine_registry, module: brine_string, name: brine_string,
        content: brine_content_fn, user: *mut c_void, release: brine_release_fn, error: *mut *mut brine_error) -> i32;
    brine_registry_add_pytorch(registry: *mut brine_registry, error: *mut *mut brine_error) -> i32;
    brine_load(input: brine_buffer, options: *const brine_load_options, document: *mut *mut brine_document,
        error: *mut *mut brine_error) -> i32;
    brine_load_all(input: brine_buffer, shared_memo: bool, options: *const brine_load_options,
        document: *mut *mut brine_document, error: *mut *mut brine_error) -> i32;
    brine_load_stream(read: brine_read_fn, user: *mut c_void, options: *const brine_load_options,
        document: *mut *mut brine_document, error: *mut *mut brine_error) -> i32;
    brine_load_source_noting(source: *const brine_source, options: *const brine_load_options, note: brine_note_fn,
        user: *mut c_void, document: *mut *mut brine_document, error: *mut *mut brine_error) -> i32;
    brine_document_free(document: *mut brine_document);
    brine_document_root(document: *const brine_document, root: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_document_describe(document: *const brine_document, info: *mut brine_document_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_document_calls(document: *const brine_document, first: usize, calls: *mut brine_value, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_document_globals(document: *const brine_document, first: usize, globals: *mut brine_value, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_disassemble(source: *const brine_source, limits: *const brine_limits, visit: brine_instruction_fn,
        user: *mut c_void, error: *mut *mut brine_error) -> i32;
    brine_repr(value: brine_value, options: *const brine_text_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_pretty(value: brine_value, options: *const brine_text_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_json(value: brine_value, options: *const brine_text_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_data_json(value: brine_value, options: *const brine_text_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_graph_json(value: brine_value, options: *const brine_text_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_printable(text: brine_string, output: brine_output, error: *mut *mut brine_error) -> i32;
    brine_as_python(value: brine_value, limits: *const brine_limits, view: *mut *mut brine_python,
        error: *mut *mut brine_error) -> i32;
    brine_time_text(which: i32, time: *const brine_datetime, nanoseconds: i32, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_python_free(view: *mut brine_python);
    brine_dtype_name(dtype: i32) -> *const c_char;
    brine_find_dtype(name: brine_string) -> i32;
    brine_item_size(dtype: i32) -> usize;
    brine_as_array(value: brine_value, limits: *const brine_limits, array: *mut *mut brine_array,
        error: *mut *mut brine_error) -> i32;
    brine_array_own_state(value: brine_value, first: usize, parts: *mut brine_value, capacity: usize, total: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_array_free(array: *mut brine_array);
    brine_array_describe(array: *const brine_array, info: *mut brine_array_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_array_read_range(array: *const brine_array, first: u64, dtype: i32, data: *mut c_void, size: usize, threads: i32,
        error: *mut *mut brine_error) -> i32;
    brine_array_text(array: *const brine_array, index: u64, output: brine_output, error: *mut *mut brine_error) -> i32;
    brine_array_objects(array: *const brine_array, first: usize, objects: *mut brine_value, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_array_field(array: *const brine_array, index: usize, name: *mut brine_string, field: *mut *mut brine_array,
        error: *mut *mut brine_error) -> i32;
    brine_array_unmask(array: *const brine_array, data: *mut *mut brine_array, mask: *mut *mut brine_array,
        error: *mut *mut brine_error) -> i32;
    brine_layout_name(layout: i32) -> *const c_char;
    brine_as_tensor(value: brine_value, tensor: *mut *mut brine_tensor, error: *mut *mut brine_error) -> i32;
    brine_tensor_new(bytes: brine_buffer, dtype: i32, shape: *const i64, rank: usize, tensor: *mut *mut brine_tensor,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_new_view(base: *const brine_tensor, dtype: i32, shape: *const i64, strides: *const i64, rank: usize,
        offset: i64, tensor: *mut *mut brine_tensor, error: *mut *mut brine_error) -> i32;
    brine_tensor_share(tensor: *const brine_tensor, copy: *mut *mut brine_tensor, error: *mut *mut brine_error) -> i32;
    brine_tensor_free(tensor: *mut brine_tensor);
    brine_tensor_describe(tensor: *const brine_tensor, info: *mut brine_tensor_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_size_bytes(tensor: *const brine_tensor, dtype: i32, size: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_view(tensor: *const brine_tensor, dtype: i32, elements: *mut brine_bytes,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_bytes(tensor: *const brine_tensor, threads: i32, elements: *mut brine_buffer,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_read(tensor: *const brine_tensor, dtype: i32, data: *mut c_void, size: usize, threads: i32,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_read_range(tensor: *const brine_tensor, first: u64, dtype: i32, data: *mut c_void, size: usize,
        threads: i32, error: *mut *mut brine_error) -> i32;
    brine_tensor_stream(tensor: *const brine_tensor, dtype: i32, threads: i32, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_tensor_crc32(tensor: *const brine_tensor, threads: i32, crc32: *mut u32, error: *mut *mut brine_error) -> i32;
    brine_tensor_position(tensor: *const brine_tensor, offset: *mut u64, file: *mut brine_buffer,
        member: *mut brine_buffer, error: *mut *mut brine_error) -> i32;
    brine_tensor_part(tensor: *const brine_tensor, which: i32, part: *mut *mut brine_tensor,
        error: *mut *mut brine_error) -> i32;
    brine_state_dict_new(names: *const brine_string, tensors: *const *const brine_tensor, count: usize,
        state_dict: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_tensor_components(tensor: *const brine_tensor, components: *mut *mut brine_state_dict,
        error: *mut *mut brine_error) -> i32;
    brine_state_dict_free(state_dict: *mut brine_state_dict);
    brine_state_dict_list(state_dict: *const brine_state_dict, first: usize, infos: *mut brine_tensor_info,
        info_size: usize, capacity: usize, total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_state_dict_at(state_dict: *const brine_state_dict, name: brine_string, tensor: *mut *mut brine_tensor,
        error: *mut *mut brine_error) -> i32;
    brine_state_dict_notes(state_dict: *const brine_state_dict, first: usize, notes: *mut brine_string, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_state_dict_under(state_dict: *const brine_state_dict, key: brine_string,
        selected: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_state_dict_strip_prefix(state_dict: *const brine_state_dict, prefix: brine_string,
        renamed: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_state_dict_include(state_dict: *const brine_state_dict, pattern: brine_string,
        selected: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_state_dict_exclude(state_dict: *const brine_state_dict, pattern: brine_string,
        selected: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_state_dict_rename(state_dict: *const brine_state_dict, pattern: brine_string, replacement: brine_string,
        renamed: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_state_dict_summarize(state_dict: *const brine_state_dict, summary: *mut brine_summary, summary_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_load_into(state_dict: *const brine_state_dict, destinations: *const brine_destination, count: usize,
        options: *const brine_load_into_options, error: *mut *mut brine_error) -> i32;
    brine_open(path: *const c_char, access: i32, options: *const brine_load_options,
        checkpoint: *mut *mut brine_checkpoint, error: *mut *mut brine_error) -> i32;
    brine_open_source(source: *const brine_source, options: *const brine_load_options, siblings: brine_sibling_fn,
        user: *mut c_void, checkpoint: *mut *mut brine_checkpoint, error: *mut *mut brine_error) -> i32;
    brine_checkpoint_free(checkpoint: *mut brine_checkpoint);
    brine_checkpoint_describe(checkpoint: *const brine_checkpoint, info: *mut brine_checkpoint_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_checkpoint_limit(checkpoint: *const brine_checkpoint, which: i32, most: *mut u64,
        error: *mut *mut brine_error) -> i32;
    brine_checkpoint_globals(checkpoint: *const brine_checkpoint, first: usize, globals: *mut brine_value,
        capacity: usize, total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_names_add(names: *mut brine_names, name: brine_string, error: *mut *mut brine_error) -> i32;
    brine_open_folder(open: brine_sibling_fn, list: brine_list_fn, user: *mut c_void, name: brine_string,
        options: *const brine_load_options, checkpoint: *mut *mut brine_checkpoint,
        error: *mut *mut brine_error) -> i32;
    brine_checkpoint_notes(checkpoint: *const brine_checkpoint, first: usize, notes: *mut brine_string, capacity: usize,
        total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_checkpoint_metadata(checkpoint: *const brine_checkpoint, first: usize, metadata: *mut brine_string_pair,
        capacity: usize, total: *mut usize, error: *mut *mut brine_error) -> i32;
    brine_checkpoint_state_dict_under(checkpoint: *const brine_checkpoint, key: brine_string, listing: i32,
        state_dict: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_checkpoint_verify(checkpoint: *const brine_checkpoint, checked: *mut usize,
        error: *mut *mut brine_error) -> i32;
    brine_checkpoint_state_dict(checkpoint: *const brine_checkpoint, listing: i32,
        state_dict: *mut *mut brine_state_dict, error: *mut *mut brine_error) -> i32;
    brine_builder_new(builder: *mut *mut brine_builder, error: *mut *mut brine_error) -> i32;
    brine_builder_free(builder: *mut brine_builder);
    brine_builder_finish(builder: *mut brine_builder, root: brine_value, document: *mut *mut brine_document,
        error: *mut *mut brine_error) -> i32;
    brine_builder_spend(builder: *mut brine_builder, work: u64, error: *mut *mut brine_error) -> i32;
    brine_import(builder: *mut brine_builder, source: *const brine_document, part: brine_value, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_integer(builder: *mut brine_builder, twos_complement: brine_bytes, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_complex(builder: *mut brine_builder, real: f64, imag: f64, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_str(builder: *mut brine_builder, text: brine_string, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_bytes(builder: *mut brine_builder, kind: i32, bytes: brine_buffer, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_items(builder: *mut brine_builder, kind: i32, items: *const brine_value, count: usize,
        made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_dict(builder: *mut brine_builder, is_ordered: bool, entries: *const brine_entry, count: usize,
        made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_global(builder: *mut brine_builder, module: brine_string, name: brine_string, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_call(builder: *mut brine_builder, callee: brine_value, args: *const brine_value, count: usize,
        made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_object(builder: *mut brine_builder, r#type: brine_value, args: *const brine_value, count: usize,
        kwargs: brine_value, made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_persistent(builder: *mut brine_builder, id: brine_value, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_python(builder: *mut brine_builder, view: *const brine_python, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_array(builder: *mut brine_builder, dtype: brine_string, shape: *const i64, rank: usize,
        is_fortran_order: bool, bytes: brine_buffer, made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_object_array(builder: *mut brine_builder, shape: *const i64, rank: usize, elements: *const brine_value,
        count: usize, made: *mut brine_value, error: *mut *mut brine_error) -> i32;
    brine_make_scalar(builder: *mut brine_builder, dtype: brine_string, bytes: brine_bytes, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_tensor(builder: *mut brine_builder, tensor: *const brine_tensor, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_make_state_dict(builder: *mut brine_builder, state_dict: *const brine_state_dict, made: *mut brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_append(builder: *mut brine_builder, target: brine_value, items: *const brine_value, count: usize,
        error: *mut *mut brine_error) -> i32;
    brine_add(builder: *mut brine_builder, target: brine_value, items: *const brine_value, count: usize,
        error: *mut *mut brine_error) -> i32;
    brine_set_items(builder: *mut brine_builder, target: brine_value, entries: *const brine_entry, count: usize,
        error: *mut *mut brine_error) -> i32;
    brine_erase(builder: *mut brine_builder, target: brine_value, key: brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_set_state(builder: *mut brine_builder, target: brine_value, state: brine_value,
        error: *mut *mut brine_error) -> i32;
    brine_set_fields(builder: *mut brine_builder, target: brine_value, form: i32, fields: *const brine_entry,
        count: usize, error: *mut *mut brine_error) -> i32;
    brine_add_call(builder: *mut brine_builder, target: brine_value, callee: brine_value, args: *const brine_value,
        count: usize, error: *mut *mut brine_error) -> i32;
    brine_attach(builder: *mut brine_builder, target: brine_value, native: brine_native,
        error: *mut *mut brine_error) -> i32;
    brine_dump(root: brine_value, options: *const brine_dump_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_pickle_writer_new(write: brine_write_fn, user: *mut c_void, writer: *mut *mut brine_pickle_writer,
        error: *mut *mut brine_error) -> i32;
    brine_pickle_writer_take(writer: *mut brine_pickle_writer, steps: *const brine_value, count: usize,
        text: brine_bytes, error: *mut *mut brine_error) -> i32;
    brine_pickle_writer_free(writer: *mut brine_pickle_writer);
    brine_save(state_dict: *const brine_state_dict, format: i32, options: *const brine_save_options,
        output: brine_output, error: *mut *mut brine_error) -> i32;
    brine_stats(checkpoint: *const brine_checkpoint, options: *const brine_stats_options,
        report: *mut *mut brine_stats_report, error: *mut *mut brine_error) -> i32;
    brine_stats_report_free(report: *mut brine_stats_report);
    brine_diff(a: *const brine_checkpoint, b: *const brine_checkpoint, options: *const brine_diff_options,
        report: *mut *mut brine_diff_report, error: *mut *mut brine_error) -> i32;
    brine_diff_report_free(report: *mut brine_diff_report);
    brine_check(path: *const c_char, options: *const brine_check_options, report: *mut *mut brine_check_report,
        error: *mut *mut brine_error) -> i32;
    brine_check_source(source: *const brine_source, options: *const brine_check_options,
        report: *mut *mut brine_check_report, error: *mut *mut brine_error) -> i32;
    brine_check_report_free(report: *mut brine_check_report);
    brine_save_shards(state_dict: *const brine_state_dict, path: *const c_char, max_shard_size: u64,
        options: *const brine_save_options, error: *mut *mut brine_error) -> i32;
    brine_save_value(root: brine_value, options: *const brine_save_options, output: brine_output,
        error: *mut *mut brine_error) -> i32;
    brine_convert_file(input: *const c_char, output: *const c_char, options: *const brine_convert_options,
        report: *mut brine_convert_report, report_size: usize, error: *mut *mut brine_error) -> i32;
    brine_table_read(value: brine_value, options: *const brine_table_options, table: *mut *mut brine_table,
        error: *mut *mut brine_error) -> i32;
    brine_table_free(table: *mut brine_table);
    brine_table_describe(table: *const brine_table, info: *mut brine_table_info, info_size: usize,
        error: *mut *mut brine_error) -> i32;
    brine_table_export_stream(table: *const brine_table, stream: *mut ArrowArrayStream,
        error: *mut *mut brine_error) -> i32;
}
