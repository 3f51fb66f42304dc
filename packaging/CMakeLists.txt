# What is installed finds the rest by relative paths, so the prefix may be chosen or moved later.
include(GNUInstallDirs)
set(programs ${CMAKE_INSTALL_LIBEXECDIR}/tessarun)
set(data ${CMAKE_INSTALL_DATADIR}/tessarun)

function(install_link name target)
  file(RELATIVE_PATH way /${CMAKE_INSTALL_BINDIR} /${target})
  file(CREATE_LINK ${way} ${CMAKE_CURRENT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} TYPE BIN)
endfunction()

# A study looks for the simulated program beside the real one, and it is no command.
install(TARGETS tessarun DESTINATION ${programs})
if(TARGET tessarun_simulated)
  install(TARGETS tessarun_simulated DESTINATION ${programs})
endif()
install_link(tessarun ${programs}/tessarun)

install(DIRECTORY ../configs ../slurm DESTINATION ${data} USE_SOURCE_PERMISSIONS)
install(PROGRAMS ../scripts/demo.sh DESTINATION ${data}/scripts)
install_link(tessarun-demo ${data}/scripts/demo.sh)

install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
configure_file(tessarun.1.in tessarun.1 @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/tessarun.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(modules ${CMAKE_INSTALL_DATADIR}/modulefiles/tessarun)
file(RELATIVE_PATH modules_to_prefix /${modules} /)
configure_file(modulefile.in modulefile @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/modulefile DESTINATION ${modules} RENAME ${PROJECT_VERSION})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tessarun project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The answer is the same on any number of ranks, and a stopped job resumes.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(MPI_CXX_LIB_NAMES MATCHES mpich)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS mpich)
else()
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsimgrid-dev, slurm-client")
include(CPack)
