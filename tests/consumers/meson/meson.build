project('app', 'c', 'cpp', default_options: ['cpp_std=c++20'])

executable('list_cpp', 'list.cpp', dependencies: dependency('brine-torch'))
executable('list_c', 'list.c', dependencies: dependency('brine'))
