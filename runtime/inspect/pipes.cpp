#include "runtime/inspect/pipes.hpp"

#include <array>
#include <string>

namespace polytrig::runtime {
namespace {

struct PipeOpcodes {
  std::string_view name;
  std::string_view opcodes;  ///< Each between spaces.
};

/// In the order of the enumerators.
constexpr std::array<PipeOpcodes, 10> kPipeOpcodes = {{
    {"fma", " FADD FADD2 FADD32I FFMA FFMA2 FFMA32I FMUL FMUL2 FMUL32I FSWZADD IDP IMAD IMUL "},
    {"alu",
     " BMSK F2FP F2IP FMNMX FMNMX3 FSEL FSET FSETP I2FP I2I I2IP IABS IADD IADD3 IMNMX ISETP LEA"
     " LOP LOP3 MOV MOV32I P2R PLOP3 PRMT R2P SEL SGXT SHF SHL SHR VABSDIFF VABSDIFF4 VIADD"
     " VIADDMNMX VIMNMX VIMNMX3 VOTE "},
    {"sfu", " BREV F2F F2I FCHK FLO FRND I2F MUFU POPC "},
    {"fp16", " HADD2 HADD2_32I HFMA2 HFMA2_32I HMNMX2 HMUL2 HMUL2_32I HSET2 HSETP2 VHMNMX "},
    {"fp64", " DADD DFMA DMUL DSETP "},
    {"tensor", " BGMMA BMMA DMMA HGMMA HMMA IGMMA IMMA OMMA QGMMA QMMA "},
    {"memory",
     " ATOM ATOMG ATOMS CCTL LD LDC LDG LDGDEPBAR LDGSTS LDL LDS LDSM MATCH MOVM RED REDG SHFL ST"
     " STG STL STS STSM SULD SUST TEX TLD TLD4 TXD TXQ "},
    {"uniform", " CS2UR LDCU R2UR REDUX S2UR VOTEU "},
    {"control",
     " BAR BMOV BPT BRA BREAK BRX BRXU BSSY BSYNC CALL CS2R DEPBAR ELECT ENDCOLLECTIVE ERRBAR EXIT"
     " FENCE JMP JMX KILL LEPC MEMBAR NANOSLEEP NOP RET S2R SYNCS WARPGROUP WARPSYNC YIELD "},
    {"other", ""},
}};

}  // namespace

std::string_view to_string(Pipe pipe) { return kPipeOpcodes.at(static_cast<int>(pipe)).name; }

std::string_view base_opcode(std::string_view opcode) { return opcode.substr(0, opcode.find('.')); }

Pipe pipe_of(std::string_view opcode) {
  const std::string word = ' ' + std::string(base_opcode(opcode)) + ' ';
  for (std::size_t i = 0; i < kPipeOpcodes.size(); ++i) {
    if (kPipeOpcodes[i].opcodes.find(word) != std::string_view::npos) return static_cast<Pipe>(i);
  }
  return opcode.starts_with('U') ? Pipe::uniform : Pipe::other;
}

}  // namespace polytrig::runtime
