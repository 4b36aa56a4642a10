; What the installer and the launcher share.
Target amd64-unicode
Name "Learner"
OutFile "${OUTPUT}"
RequestExecutionLevel user
ManifestDPIAware true

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "Learner"
VIAddVersionKey /LANG=0 "FileDescription" "Learner"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "The authors of Learner"

!include FileFunc.nsh
!include LogicLib.nsh

!define PYTHON_ARGUMENTS "-I -m learnerapp"
