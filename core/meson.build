boost = dependency('boost', version: '>=1.81', include_type: 'system')
fmt = dependency('fmt', version: '>=9', include_type: 'system')
if get_option('fmt_header_only')
  fmt = declare_dependency(
    compile_args: '-DFMT_HEADER_ONLY=1', dependencies: fmt.partial_dependency(compile_args: true, includes: true))
endif
threads = dependency('threads')

io_patterns = ['src/io/**/*.cpp', 'src/os/files_*.cpp']
core_patterns = ['src/**/*.cpp', '!src/tables/**/*.cpp']
foreach pattern : io_patterns
  core_patterns += '!' + pattern
endforeach

brine_core = static_library('brine_core',
  run_command(list_files, meson.current_source_dir(), core_patterns, check: true).stdout().split(),
  cpp_args: '-DBRINE_VERSION="@0@"'.format(meson.project_version()),
  include_directories: ['include', 'src'],
  dependencies: [boost, fmt, threads],
  install: true,
  kwargs: library_settings)
brine_core_dep = declare_dependency(
  link_with: brine_core, include_directories: 'include', dependencies: [boost, fmt, threads])
meson.override_dependency('brine-core', brine_core_dep)
install_subdir('include', install_dir: get_option('includedir'), strip_directory: true,
  exclude_directories: 'brine/internal')

if not with_io
  subdir_done()
endif

zlib = dependency('zlib')
libarchive = get_option('libarchive') ? dependency('libarchive') : dependency('', required: false)
# The decompressors that come with libarchive and are called directly.
codec_names = libarchive.found() ? ['liblz4', 'liblzma', 'libzstd'] : []
codecs = libarchive.found() ? [meson.get_compiler('cpp').find_library('bz2')] : []
foreach name : codec_names
  codecs += dependency(name)
endforeach
libdeflate = dependency('libdeflate', required: get_option('libdeflate'))
libarchive_macro = '-DBRINE_WITH_LIBARCHIVE=@0@'.format(libarchive.found().to_int())

brine_io = static_library('brine_io',
  run_command(list_files, meson.current_source_dir(), io_patterns, check: true).stdout().split(),
  cpp_args: [libarchive_macro, '-DBRINE_WITH_LIBDEFLATE=@0@'.format(libdeflate.found().to_int())],
  include_directories: 'src',
  dependencies: [brine_core_dep, zlib, libarchive, codecs, libdeflate],
  install: true,
  kwargs: library_settings)
brine_io_dep = declare_dependency(link_with: brine_io, dependencies: brine_core_dep)
meson.override_dependency('brine-io', brine_io_dep)

# Of FlatBuffers it needs only the headers.
meson.get_compiler('cpp').has_header('flatbuffers/flatbuffers.h', required: true)
brine_tables = static_library('brine_tables',
  run_command(list_files, meson.current_source_dir(), 'src/tables/**/*.cpp', check: true).stdout().split(),
  include_directories: 'src',
  dependencies: brine_io_dep,
  install: true,
  kwargs: library_settings)
brine_tables_dep = declare_dependency(link_with: brine_tables, dependencies: brine_io_dep)
meson.override_dependency('brine-tables', brine_tables_dep)
