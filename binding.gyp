{
  'variables': {
    # prebuildify names the platform when it cross-compiles; gyp's own OS is always the host's.
    'platform%': '<!(node -p "process.env.PREBUILD_PLATFORM ?? process.platform")',
  },
  'targets': [
    {
      'target_name': 'rockchuck',
      'sources': ['<!@(sh scripts/list-sources.sh)'],
      'include_dirs': ['native', '<!(node -p "require(\'node-addon-api\').include_dir")'],
      'defines': [
        'NAPI_VERSION=8',
        'NAPI_CPP_EXCEPTIONS',
        'NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
        'NDEBUG',
      ],
      'cflags_cc!': ['-fno-exceptions', '-fno-rtti', '-std=gnu++17', '-std=gnu++20'],
      'cflags_cc': ['-std=c++20', '-fvisibility=hidden', '-fvisibility-inlines-hidden'],
      'xcode_settings': {
        'CLANG_CXX_LANGUAGE_STANDARD': 'c++20',
        'GCC_ENABLE_CPP_EXCEPTIONS': 'YES',
        'GCC_ENABLE_CPP_RTTI': 'YES',
        'GCC_INLINES_ARE_PRIVATE_EXTERN': 'YES',
        'GCC_SYMBOLS_PRIVATE_EXTERN': 'YES',
        'MACOSX_DEPLOYMENT_TARGET': '11.0',
      },
      'conditions': [
        ['platform=="linux"', {
          # nodelete: Node unloads an addon with the last worker that loaded it, while the
          # addon's own threads and exit handlers may still need its code.
          'ldflags': ['-Wl,--version-script=../native/exports.map', '-Wl,-z,nodelete'],
        }],
        ['platform=="darwin" and OS!="mac"', {
          'ldflags!': ['-rdynamic'],
          'ldflags': ['-Wl,-undefined,dynamic_lookup'],
        }],
      ],
    },
  ],
}
