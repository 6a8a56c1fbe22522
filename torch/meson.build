brine_torch = static_library('brine_torch',
  run_command(list_files, meson.current_source_dir(), 'src/**/*.cpp', check: true).stdout().split(),
  include_directories: ['include', 'src'],
  dependencies: brine_io_dep,
  install: true,
  kwargs: library_settings)
brine_torch_dep = declare_dependency(link_with: brine_torch, include_directories: 'include', dependencies: brine_io_dep)
meson.override_dependency('brine-torch', brine_torch_dep)
install_subdir('include', install_dir: get_option('includedir'), strip_directory: true,
  exclude_directories: 'brine/internal')
