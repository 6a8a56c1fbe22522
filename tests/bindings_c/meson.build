test('bindings_c',
  executable('test_bindings_c', 'main.c', 'support.c',
    run_command(list_files, meson.current_source_dir(), '*_test.c', check: true).stdout().split(),
    dependencies: brine_dep),
  args: meson.current_build_dir(),
  workdir: fixtures,
  timeout: 0)

# It replaces operator new, which neither ThreadSanitizer nor a DLL of the standard library allows.
if not is_windows and get_option('b_sanitize') != 'thread'
  test('bindings_c/memory',
    executable('test_bindings_c_memory', 'memory/sweep.c', 'memory/allocator.cpp', 'support.c',
      dependencies: brine_c_static_dep),
    workdir: fixtures,
    timeout: 0)
endif
