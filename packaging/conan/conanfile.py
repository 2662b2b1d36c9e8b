"""The Conan 2 recipe. From a copy of hantei: conan create packaging/conan"""

import os
import re

from conan import ConanFile
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy, load


class Hantei(ConanFile):
    name = "hantei"
    description = "Hit checks for 2D games that read like a nested loop"
    license = "MIT"
    topics = ("collision-detection", "2d", "games", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    generators = "CMakeToolchain"

    @property
    def _project(self):
        return os.path.join(self.recipe_folder, "..", "..")

    def set_version(self):
        config = load(self, os.path.join(self._project, "include", "hantei", "core", "config.hpp"))
        self.version = ".".join(re.findall(r"#define HANTEI_VERSION_\w+ (\d+)", config))

    def export_sources(self):
        for name in ("CMakeLists.txt", "LICENSE"):
            copy(self, name, self._project, self.export_sources_folder)
        for name in ("cmake", "include"):
            copy(self, "*", os.path.join(self._project, name), os.path.join(self.export_sources_folder, name))

    def layout(self):
        cmake_layout(self)

    def package_id(self):
        self.info.clear()

    def build(self):
        CMake(self).configure({"HANTEI_BUILD_EXAMPLES": "OFF"})

    def package(self):
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        # CMake reads hantei's own package, because one that Conan generates would lack hantei::compiled.
        self.cpp_info.set_property("cmake_find_mode", "none")
        self.cpp_info.builddirs = [os.path.join("share", "cmake", "hantei")]
