"""The systems that Learner is built for, and what each leaves out of Python and the libraries."""

from dataclasses import dataclass

PYTHON = "3.12"
GLIBC = (2, 28)


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    wheel_platform: str
    standard_library: str
    qt: str
    """Where Qt's plugins and translations are, below site-packages."""
    unused: tuple[str, ...]

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


LINUX = Target(
    "linux",
    "linux-64",
    f"x86_64-manylinux_{GLIBC[0]}_{GLIBC[1]}",
    f"lib/python{PYTHON}",
    "PySide6/Qt",
    (
        *("bin/[!p]*", "bin/pydoc*", "bin/*-config", "*/python3.1", "compiler_compat", "ssl", "lib/cmake"),
        *("lib/pkgconfig", "lib/libxcb-*", "lib/python*/config-*"),
        *(f"lib/python*/lib-dynload/{name}*" for name in ("_crypt", "_curses", "_test", "_tkinter", "nis", "readline")),
    ),
)
WINDOWS = Target(
    "windows",
    "win-64",
    "x86_64-pc-windows-msvc",
    "Lib",
    "PySide6",
    (
        *("Library", "libs", "Scripts", "Tools", "DLLs/_test*", "DLLs/_tkinter*", "Lib/site-packages/PySide6/*.exe"),
        # Windows keeps the first C++ runtime that is loaded, so only the newest, beside python.exe, may stay.
        *(f"Lib/site-packages/*6/{name}140*.dll" for name in ("concrt", "msvcp", "vc*")),
    ),
)
TARGETS = {target.name: target for target in (LINUX, WINDOWS)}

_UNUSED_MODULES = (
    "ensurepip",
    "idlelib",
    "lib2to3",
    "pydoc_data",
    "test",
    "tkinter",
    "turtle.py",
    "turtledemo",
    "venv",
)
_UNUSED_IN_PACKAGES = (
    *("bin", ".lock", "**/tests", "qtawesome/fonts/[!m]*", "qtawesome/fonts/*icons5*", "pyqtgraph/examples"),
    *(f"PySide6/{name}" for name in ("assistant", "designer", "doc", "glue", "include", "linguist", "lrelease")),
    *(f"PySide6/{name}" for name in ("lupdate", "opengl32sw.dll", "resources", "scripts", "typesystems", "*qml*")),
    # pyqtgraph imports QtOpenGL, QtOpenGLWidgets, QtSvg and QtTest, so those stay.
    *(f"PySide6/**/*Qt*{name}*" for name in ("Compositor", "Designer", "Egl[Ff]", "Help", "Labs", "Qml", "Quick")),
    *(f"PySide6/**/*Qt*{name}*" for name in ("ExampleIcons", "Network", "Sql", "UiTools")),
)
_UNUSED_IN_QT = (
    *("libexec", "metatypes", "qml", "translations/[!q]*", "translations/qt[!b]*", "translations/qtbase_[!z]*"),
    *(f"plugins/{name}" for name in ("designer", "egl*", "generic", "network*", "qml*", "sql*", "tls", "*-server")),
    *(f"plugins/*/*q{name}*" for name in ("direct2d", "eglfs", "linuxfb", "pdf", "tvirtualkeyboard", "vkkhr", "vnc")),
)
_UNUSED_SUFFIXES = ("a", "c", "cpp", "h", "hpp", "lib", "pdb", "pxd", "pyx", "tp")


def unused_files(target: Target) -> list[str]:
    """Glob patterns, from the runtime's folder."""
    return [
        *("CACHEDIR.TAG", "conda-meta", "etc", "include", "man", "share", "**/__pycache__", *target.unused),
        *(f"{target.standard_library}/{name}" for name in _UNUSED_MODULES),
        *(f"{target.site_packages}/{name}" for name in _UNUSED_IN_PACKAGES),
        *(f"{target.site_packages}/{target.qt}/{name}" for name in _UNUSED_IN_QT),
        *(f"**/*.{suffix}" for suffix in _UNUSED_SUFFIXES),
    ]
