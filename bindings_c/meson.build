# libbrine, shared and static. Each holds all of brine, so a C program links just one of them.
brine_c_static = static_library('brine',
  run_command(list_files, meson.current_source_dir(), 'src/**/*.cpp', check: true).stdout().split(),
  include_directories: 'include',
  dependencies: [brine_torch_dep, brine_tables_dep],
  link_whole: [brine_torch, brine_tables, brine_io, brine_core],
  install: true,
  kwargs: library_settings)

# Hidden visibility alone would still export the standard library's templates.
if host_machine.system() == 'darwin'
  exports = {'link_args': '-Wl,-exported_symbol,_brine_*'}
elif is_windows
  exports = {'vs_module_defs': configure_file(input: 'abi/symbols.txt', output: 'brine.def', capture: true,
    command: ['sed', '1i EXPORTS', '@INPUT@'])}
else
  exports = {'link_args': '-Wl,--version-script=' + meson.current_source_dir() / 'abi/brine.map',
    'link_depends': 'abi/brine.map'}
endif

brine_c = shared_library('brine',
  link_whole: brine_c_static,
  version: meson.project_version(),
  soversion: '0',
  install: true,
  kwargs: exports)
brine_dep = declare_dependency(link_with: brine_c, include_directories: 'include')
brine_c_static_dep = declare_dependency(link_with: brine_c_static, include_directories: 'include')
meson.override_dependency('brine', brine_dep)
install_headers('include/brine.h')
