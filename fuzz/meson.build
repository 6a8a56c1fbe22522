# The tests that replay the corpus. The libFuzzer programs and the other tools are built by CMake alone.
fuzz_needs = [brine_torch_dep, brine_tables_dep, test_files_dep, brine_c_static_dep]
fuzz_parts = []
foreach folder : ['targets', 'mutator']
  fuzz_parts += static_library('brine_fuzz_' + folder,
    run_command(list_files, meson.current_source_dir(), folder / '*.cpp', check: true).stdout().split(),
    dependencies: fuzz_needs,
    override_options: one_unit)
endforeach
fuzz_replay = executable('fuzz_replay', 'tools/replay.cpp', link_with: fuzz_parts, dependencies: fuzz_needs)

foreach archive : run_command(list_files, meson.current_source_dir(), 'corpus/*.tar.xz', check: true).stdout().split()
  target = fs.name(archive).split('.')[0]
  corpus = custom_target(input: archive, output: 'corpus_' + target,
    command: [find_program('python3'), '-m', 'tarfile', '--extract', '@INPUT@', '@OUTPUT@'])
  test('fuzz' / target, fuzz_replay, args: [target, '1000', corpus], timeout: 0)
endforeach
