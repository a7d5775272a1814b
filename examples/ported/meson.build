project('distance', 'c')

executable('distance', 'main.c', dependencies: dependency('clpipe'))

custom_target('kernels', input: 'distance.cl', output: 'distance.clb', depfile: 'distance.d',
  command: [find_program('clpipe'), '@INPUT@', '-o', '@OUTPUT@', '-MF', '@DEPFILE@',
            '--strip', '--late=LENGTH:uint=64', '--vary=SQUARED=,1',
            '--variant=-DGROUP=64 -DUSE_SAD --arch=gfx1030',
            '--variant=-DGROUP=128 --arch=sm_80',
            '--variant=-DGROUP=16'],
  build_by_default: true)
