brine_commands = static_library('brine_commands',
  run_command(list_files, meson.current_source_dir(), 'src/*/**/*.cpp', check: true).stdout().split(),
  include_directories: ['include', 'src'],
  dependencies: [brine_torch_dep, brine_tables_dep,
    dependency('CLI11', version: '>=2.1', include_type: 'system')],
  kwargs: library_settings)
brine_commands_dep = declare_dependency(
  link_with: brine_commands, include_directories: 'include', dependencies: [brine_torch_dep, brine_tables_dep])

brine_cli = executable('brine', 'src/main.cpp',
  dependencies: brine_commands_dep,
  link_args: is_windows ? ['-municode'] : [],
  install: true)
meson.override_find_program('brine', brine_cli)

# The command prints its own manual page and completions, wherever it can be run.
if not meson.is_cross_build()
  subdir('generated')
endif
