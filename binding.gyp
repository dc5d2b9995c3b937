{
  "targets": [
    {
      "target_name": "tickwright",
      "sources": [
        "native/addon.cc",
        "native/bindings/bind_alarm.cc",
        "native/bindings/bind_source.cc",
        "native/bindings/thread_alarm.cc",
        "native/cpu_source.cc",
        "native/priority_holds.cc",
        "native/source.cc",
        "native/waker.cc"
      ],
      "include_dirs": ["<!(node -p \"require('node-addon-api').include_dir\")"],
      "defines": [
        "NAPI_VERSION=8",
        "NAPI_DISABLE_CPP_EXCEPTIONS",
        "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"
      ],
      "cflags_cc": ["-fvisibility=hidden", "-fno-plt"],
      "xcode_settings": {
        "CLANG_CXX_LIBRARY": "libc++",
        "GCC_SYMBOLS_PRIVATE_EXTERN": "YES",
        "MACOSX_DEPLOYMENT_TARGET": "11.0"
      },
      "conditions": [
        ["OS != 'win'", {
          "sources": [
            "native/posix/clocks.cc",
            "native/posix/direct_alarm.cc",
            "native/posix/thread.cc",
            "native/posix/timer_resolution.cc"
          ]
        }],
        ["OS == 'linux'", {
          "sources": [
            "native/linux/cores.cc",
            "native/linux/priority.cc",
            "native/linux/sources.cc",
            "native/linux/timer.cc"
          ]
        }],
        ["OS == 'mac'", {
          "sources": [
            "native/mac/cores.cc",
            "native/mac/priority.cc",
            "native/mac/sources.cc",
            "native/mac/timer.cc"
          ]
        }],
        ["OS == 'win'", {
          "sources": [
            "native/windows/cores.cc",
            "native/windows/direct_alarm.cc",
            "native/windows/priority.cc",
            "native/windows/sources.cc",
            "native/windows/thread.cc",
            "native/windows/timer.cc",
            "native/windows/timer_resolution.cc"
          ],
          "defines": ["NOMINMAX", "WIN32_LEAN_AND_MEAN"],
          "libraries": ["-lwinmm"]
        }]
      ]
    }
  ]
}
