# The same libraries, command, tests and installed files as CMakeLists.txt describes.
project('brine', 'c', 'cpp',
  version: files('VERSION'),
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['buildtype=release', 'b_ndebug=if-release', 'c_std=c99', 'cpp_std=c++20', 'warning_level=3'])

with_io = get_option('io')
with_cli = with_io and get_option('cli').disable_auto_if(meson.is_subproject()).allowed()
with_tests = with_io and get_option('tests').disable_auto_if(meson.is_subproject()).allowed()
is_windows = host_machine.system() == 'windows'

cxx = meson.get_compiler('cpp')
if cxx.get_argument_syntax() == 'msvc'
  add_project_arguments('/bigobj', '-D_CRT_SECURE_NO_WARNINGS',
    cxx.get_supported_arguments('/permissive-', '/utf-8', '/Zc:preprocessor'), language: 'cpp')
elif cxx.get_argument_syntax() == 'gcc'
  add_project_arguments('-Wshadow', cxx.sizeof('void*') == 8 ? '-Wconversion' : [], '-Wno-sign-conversion',
    language: ['c', 'cpp'])
  # Meson itself asks for 64-bit file offsets.
  if host_machine.cpu_family() == 'x86'
    add_project_arguments('-msse2', '-mfpmath=sse', language: 'cpp')
  endif
  if is_windows and cxx.get_id() == 'gcc'
    add_project_arguments('-Wa,-mbig-obj', language: 'cpp')
  endif
endif

# Meson does not watch folders: after adding or removing a file, run `meson setup --reconfigure`.
list_files = find_program('meson/list_files.py')
# Meson's unity units span folders, and private names are unique only within one.
library_settings = {'gnu_symbol_visibility': 'inlineshidden', 'override_options': ['unity=off'], 'pic': true}

subdir('core')
if with_io
  subdir('torch')
  subdir('bindings_c')
endif
if with_cli
  subdir('cli')
endif
if with_tests
  subdir('tests')
  subdir('fuzz')
  subdir('docs/examples')
endif
subdir('meson')
