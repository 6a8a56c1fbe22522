catch2 = dependency('catch2', include_type: 'system')
fixtures = meson.current_source_dir() / 'fixtures/data'
one_unit = ['unity=on', 'unity_size=1000']

# The part of support/ that needs no Catch2, for the fuzz targets too.
brine_test_files = static_library('brine_test_files', 'support/fixtures.cpp', 'support/pickles.cpp',
  cpp_args: '-DBRINE_FIXTURES="@0@"'.format(fixtures),
  dependencies: brine_core_dep)
test_files_dep = declare_dependency(link_with: brine_test_files, include_directories: '.', dependencies: brine_io_dep)

# Optimising assertions takes far longer than running them.
brine_test_support = static_library('brine_test_support', 'support/catch.cpp', 'support/main.cpp',
  dependencies: [brine_core_dep, catch2],
  override_options: ['optimization=0', 'unity=off'])
test_support_dep = declare_dependency(link_with: brine_test_support, dependencies: [test_files_dep, catch2])

# Each folder here mirrors a source folder and becomes one program: core/graph gives test_core_graph.
fs = import('fs')
suites = []
foreach source : run_command(list_files, meson.current_source_dir(), '**/*_test.cpp', check: true).stdout().split()
  if fs.parent(source) not in suites and (with_cli or not source.startswith('cli/'))
    suites += fs.parent(source)
  endif
endforeach

foreach suite : suites
  needs = [test_support_dep]
  if suite == 'cli'
    needs += brine_commands_dep
  elif not suite.startswith('core/')
    needs += brine_torch_dep
  endif
  if suite == 'core/tables' or not (suite.startswith('core/') or suite.startswith('torch/'))
    needs += brine_tables_dep
  endif
  program = executable('test_' + suite.underscorify(),
    run_command(list_files, meson.current_source_dir(), suite / '*.cpp', check: true).stdout().split(),
    cpp_args: libarchive_macro,
    dependencies: needs,
    override_options: one_unit + ['optimization=0'])
  test(suite, program, timeout: 0)
endforeach

if with_cli and not is_windows and not meson.is_cross_build()
  test('cli/process', find_program('bash'), args: [files('cli/process_test.sh'), brine_cli], timeout: 0)
endif

subdir('bindings_c')
