# The check is a CMake script, which both builds run.
cmake = find_program('cmake')

foreach source : run_command(list_files, meson.current_source_dir(), '*.cpp', 'c/*.c', check: true).stdout().split()
  name = fs.replace_suffix(source, '')
  example = executable('example_' + name.underscorify(), source,
    dependencies: source.endswith('.c') ? brine_dep : [brine_torch_dep, brine_tables_dep])
  test('docs' / name, cmake,
    args: ['-DPROGRAM=' + example.full_path(), '-DEXPECTED=' + meson.current_source_dir() / name + '.txt',
      '-P', files('check_output.cmake')],
    depends: example,
    workdir: fixtures,
    timeout: 0)
endforeach
