# The installed pkg-config files and CMake package. cmake/Install.cmake fills the same templates.

templates = meson.project_source_root() / 'cmake/package'
libdir = get_option('libdir')
package_folder = libdir / 'cmake/brine'
install_data('../LICENSE', install_dir: get_option('datadir') / 'doc/brine', rename: 'copyright')

# Paths start from the file's own folder, so that the installed tree can be moved.
pc_prefix = '${pcfiledir}/..'
cmake_prefix = '${CMAKE_CURRENT_LIST_DIR}/../..'
foreach part : libdir.split('/')
  pc_prefix += '/..'
  cmake_prefix += '/..'
endforeach
if import('fs').is_absolute(libdir)
  pc_prefix = get_option('prefix')
  cmake_prefix = get_option('prefix')
endif

io_packages = 'zlib'
io_libraries = '-lz'
codec_packages = ''
unlisted_libraries = ''
io_targets = 'ZLIB::ZLIB'
if with_io and libarchive.found()
  io_packages += ' libarchive'
  io_libraries += ' -larchive -lbz2'
  unlisted_libraries = ' -lbz2'
  io_targets += ';LibArchive::LibArchive;BZip2::BZip2;PkgConfig::brine_codecs'
  foreach name : codec_names
    codec_packages += ' ' + name
    io_libraries += ' -l' + name.substring(3)
  endforeach
  io_packages += codec_packages
endif
if with_io and libdeflate.found()
  io_packages += ' libdeflate'
  io_libraries += ' -ldeflate'
  io_targets += ';PkgConfig::libdeflate'
endif
uses_libcxx = meson.get_compiler('cpp').get_define('_LIBCPP_VERSION', prefix: '#include <cstddef>') != ''
links_fmt = not get_option('fmt_header_only')
fmt_target = links_fmt ? 'fmt::fmt' : 'fmt::fmt-header-only'

variables = {
  'version': meson.project_version(),
  'pc_prefix': pc_prefix,
  'pc_libdir': '${prefix}' / libdir,
  'pc_includedir': '${prefix}' / get_option('includedir'),
  'fmt_package': links_fmt ? 'fmt >= 9' : '',
  'fmt_macro': links_fmt ? '' : ' -DFMT_HEADER_ONLY=1',
  'fmt_library': links_fmt ? ' -lfmt' : '',
  'io_packages': io_packages,
  'codec_packages': codec_packages,
  'unlisted_libraries': unlisted_libraries,
  'io_libraries': io_libraries,
  'cxx_runtime': uses_libcxx ? '-lc++' : '-lstdc++',
}

modules = ['brine-core']
components = {'core': [brine_core, 'Boost::headers;Threads::Threads;' + fmt_target]}
if with_io
  modules += ['brine-io', 'brine-tables', 'brine-torch', 'brine']
  components += {
    'io': [brine_io, 'brine::core;' + io_targets],
    'tables': [brine_tables, 'brine::io'],
    'torch': [brine_torch, 'brine::io'],
    'c': [brine_c, ''],
    'c_static': [brine_c_static, fmt_target + ';Threads::Threads;' + io_targets],
  }
endif

foreach module : modules
  configure_file(input: templates / module + '.pc.in', output: '@BASENAME@', configuration: variables,
    install_dir: libdir / 'pkgconfig')
endforeach

if is_windows
  subdir_done()  # component.cmake.in does not describe a DLL
endif
foreach template : ['brine-config.cmake.in', 'brine-config-version.cmake.in']
  configure_file(input: templates / template, output: '@BASENAME@', configuration: variables,
    install_dir: package_folder)
endforeach
foreach name, component : components
  configure_file(input: 'component.cmake.in', output: 'brine-@0@.cmake'.format(name),
    configuration: {
      'name': name,
      'kind': name == 'c' ? 'SHARED' : 'STATIC',
      'library': cmake_prefix / libdir / import('fs').name(component[0].full_path()),
      'headers': cmake_prefix / get_option('includedir'),
      'features': name in ['c', 'c_static'] ? '' : 'cxx_std_20',
      'needs': component[1],
    },
    install_dir: package_folder)
endforeach
