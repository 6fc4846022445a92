//! Method bodies as IL text (ECMA-335 II.25.4 and III).

use std::fmt::Write;

use super::Module;
use super::attributes::Marks;
use super::cursor::Cursor;
use super::image::Sections;
use super::schema::{SCHEMA, Table, column};
use super::signature::{Decoder, Header};
use super::tables::Token;
use crate::Nullability;
use crate::spelling::Generics;

/// Names in the order of their codes, with `-` for a gap. After a colon comes the operand: a number
/// of bytes, `j` and `J` for short and long jumps, `f` and `F` for reals, `t` for a token, `s` for
/// a jump table.
const ONE_BYTE: &str = "\
    nop break ldarg.0 ldarg.1 ldarg.2 ldarg.3 ldloc.0 ldloc.1 ldloc.2 ldloc.3 stloc.0 stloc.1 \
    stloc.2 stloc.3 ldarg.s:u ldarga.s:u starg.s:u ldloc.s:u ldloca.s:u stloc.s:u ldnull ldc.i4.m1 \
    ldc.i4.0 ldc.i4.1 ldc.i4.2 ldc.i4.3 ldc.i4.4 ldc.i4.5 ldc.i4.6 ldc.i4.7 ldc.i4.8 ldc.i4.s:1 \
    ldc.i4:4 ldc.i8:8 ldc.r4:f ldc.r8:F - dup pop jmp:t call:t calli:t ret br.s:j brfalse.s:j \
    brtrue.s:j beq.s:j bge.s:j bgt.s:j ble.s:j blt.s:j bne.un.s:j bge.un.s:j bgt.un.s:j ble.un.s:j \
    blt.un.s:j br:J brfalse:J brtrue:J beq:J bge:J bgt:J ble:J blt:J bne.un:J bge.un:J bgt.un:J \
    ble.un:J blt.un:J switch:s ldind.i1 ldind.u1 ldind.i2 ldind.u2 ldind.i4 ldind.u4 ldind.i8 \
    ldind.i ldind.r4 ldind.r8 ldind.ref stind.ref stind.i1 stind.i2 stind.i4 stind.i8 stind.r4 \
    stind.r8 add sub mul div div.un rem rem.un and or xor shl shr shr.un neg not conv.i1 conv.i2 \
    conv.i4 conv.i8 conv.r4 conv.r8 conv.u4 conv.u8 callvirt:t cpobj:t ldobj:t ldstr:t newobj:t \
    castclass:t isinst:t conv.r.un - - unbox:t throw ldfld:t ldflda:t stfld:t ldsfld:t ldsflda:t \
    stsfld:t stobj:t conv.ovf.i1.un conv.ovf.i2.un conv.ovf.i4.un conv.ovf.i8.un conv.ovf.u1.un \
    conv.ovf.u2.un conv.ovf.u4.un conv.ovf.u8.un conv.ovf.i.un conv.ovf.u.un box:t newarr:t ldlen \
    ldelema:t ldelem.i1 ldelem.u1 ldelem.i2 ldelem.u2 ldelem.i4 ldelem.u4 ldelem.i8 ldelem.i \
    ldelem.r4 ldelem.r8 ldelem.ref stelem.i stelem.i1 stelem.i2 stelem.i4 stelem.i8 stelem.r4 \
    stelem.r8 stelem.ref ldelem:t stelem:t unbox.any:t - - - - - - - - - - - - - conv.ovf.i1 \
    conv.ovf.u1 conv.ovf.i2 conv.ovf.u2 conv.ovf.i4 conv.ovf.u4 conv.ovf.i8 conv.ovf.u8 - - - - - \
    - - refanyval:t ckfinite - - mkrefany:t - - - - - - - - - ldtoken:t conv.u2 conv.u1 conv.i \
    conv.ovf.i conv.ovf.u add.ovf add.ovf.un mul.ovf mul.ovf.un sub.ovf sub.ovf.un endfinally \
    leave:J leave.s:j stind.i conv.u";
/// After 0xFE.
const TWO_BYTES: &str = "arglist ceq cgt cgt.un clt clt.un ldftn:t ldvirtftn:t - ldarg:2 ldarga:2 \
                         starg:2 ldloc:2 ldloca:2 stloc:2 localloc - endfilter unaligned.:u \
                         volatile. tail. initobj:t constrained.:t cpblk initblk no.:u rethrow - \
                         sizeof:t refanytype readonly.";
const USER_STRING: u32 = 0x70;

/// What stands for the rest of a body that cannot be read.
pub const UNREADABLE: &str = "// the rest is unreadable";

pub(super) struct Disassembler<'a> {
    pub module: &'a Module,
    pub generics: &'a Generics,
}

impl Disassembler<'_> {
    /// Empty if the method has no IL.
    pub fn body(&self, file: &[u8], method: u32) -> Vec<String> {
        const CODE_TYPE: u32 = 3;
        let (tables, mut lines) = (&self.module.tables, Vec::new());
        let address = tables.cell(column::METHOD_ADDRESS, method) as usize;
        if address != 0 && tables.cell(column::METHOD_IMPL_FLAGS, method) & CODE_TYPE == 0 {
            let start = Sections::of(file).and_then(|sections| sections.offset_of(address)).ok();
            if start.and_then(|start| self.read(Cursor::at(file, start), &mut lines)).is_none() {
                lines.push(UNREADABLE.to_owned());
            }
        }
        lines
    }

    fn read(&self, mut body: Cursor<'_>, lines: &mut Vec<String>) -> Option<()> {
        const TINY: u8 = 2;
        const MORE_SECTIONS: u16 = 8;
        if body.peek()? & 3 == TINY {
            let size = body.u8()? >> 2;
            return self.instructions(body.take(size.into())?, lines);
        }
        let (flags, _, size, locals) =
            (body.u16()?, body.u16()?, body.u32()? as usize, body.u32()?);
        if locals != 0 {
            let mut blob =
                self.module.tables.blob(column::STAND_ALONE_SIGNATURE, locals & 0xFF_FFFF);
            blob.u8()?;
            lines.push(format!(
                ".locals ({})",
                self.types(blob.compressed()? as usize, &mut blob, self.generics).join(", ")
            ));
        }
        self.instructions(body.take(size)?, lines)?;
        if flags & MORE_SECTIONS != 0 {
            body.take(size.wrapping_neg() % 4)?;
            self.handlers(body, lines)?;
        }
        Some(())
    }

    fn instructions(&self, bytes: &[u8], lines: &mut Vec<String>) -> Option<()> {
        let tables: [Vec<_>; 2] = [ONE_BYTE, TWO_BYTES].map(|names| names.split(' ').collect());
        let mut code = Cursor::new(bytes);
        while code.remaining() > 0 {
            let at = bytes.len() - code.remaining();
            let entry = *tables[usize::from(code.eat(0xFE))]
                .get(usize::from(code.u8()?))
                .filter(|&&name| name != "-")?;
            let (name, operand) = entry.split_once(':').unwrap_or((entry, ""));
            let target = |offset: i32, code: &Cursor| {
                format!("{:04x}", ((bytes.len() - code.remaining()) as i32).wrapping_add(offset))
            };
            let operand = match operand {
                "u" => code.u8()?.to_string(),
                "1" => (code.u8()? as i8).to_string(),
                "2" => code.u16()?.to_string(),
                "4" => (code.u32()? as i32).to_string(),
                "8" => (code.u64()? as i64).to_string(),
                "f" => format!("{:?}", f32::from_bits(code.u32()?)),
                "F" => format!("{:?}", f64::from_bits(code.u64()?)),
                "j" => target((code.u8()? as i8).into(), &code),
                "J" => target(code.u32()? as i32, &code),
                "t" => self.token(code.u32()?)?,
                "s" => {
                    let offsets: Vec<_> =
                        (0..code.u32()?).map(|_| code.u32()).collect::<Option<_>>()?;
                    offsets
                        .into_iter()
                        .map(|offset| target(offset as i32, &code))
                        .collect::<Vec<_>>()
                        .join(", ")
                }
                _ => String::new(),
            };
            lines.push(format!("{at:04x} {name} {operand}").trim_end().to_owned());
        }
        Some(())
    }

    fn handlers(&self, mut section: Cursor<'_>, lines: &mut Vec<String>) -> Option<()> {
        let header = section.u32()?;
        let is_fat = header & 0x40 != 0;
        for _ in 0..if is_fat { (header >> 8) / 24 } else { (header >> 8 & 0xFF) / 12 } {
            let mut field = |small_bytes| match (is_fat, small_bytes) {
                (true, _) | (_, 4) => section.u32(),
                (_, 2) => section.u16().map(u32::from),
                _ => section.u8().map(u32::from),
            };
            let (kind, start, length, handler, handler_length, extra) =
                (field(2)?, field(2)?, field(1)?, field(2)?, field(1)?, field(4)?);
            let mut line = format!(".try {start:04x}-{:04x} ", start.wrapping_add(length));
            _ = match kind {
                0 => write!(line, "catch {}", self.token(extra)?),
                1 => write!(line, "filter {extra:04x}"),
                2 => write!(line, "finally"),
                _ => write!(line, "fault"),
            };
            lines
                .push(format!("{line} {handler:04x}-{:04x}", handler.wrapping_add(handler_length)));
        }
        Some(())
    }

    fn types(&self, count: usize, blob: &mut Cursor<'_>, generics: &Generics) -> Vec<String> {
        const PINNED: u8 = 0x45;
        const SENTINEL: u8 = 0x41;
        let read = |_| {
            _ = blob.eat(PINNED) || blob.eat(SENTINEL);
            let slot =
                Decoder::new(self.module, &Marks::default(), Nullability::Oblivious).slot(blob);
            format!("{}{}", if slot.by_ref { "ref " } else { "" }, generics.spell(&slot.ty))
        };
        (0..count.min(4096)).map(read).collect()
    }

    fn token(&self, token: u32) -> Option<String> {
        if token >> 24 == USER_STRING {
            return Some(format!("{:?}", self.module.tables.user_string(token & 0xFF_FFFF)));
        }
        self.named(Token(SCHEMA.get((token >> 24) as usize)?.0, token & 0xFF_FFFF), Vec::new())
    }

    /// `arguments` are those of a generic method.
    fn named(&self, token @ Token(table, row): Token, arguments: Vec<String>) -> Option<String> {
        let tables = &self.module.tables;
        let owner_of = |list| Some(Token(Table::TypeDef, tables.first_at_least(list, row + 1) - 1));
        let (owner, name, signature) = match table {
            Table::Field => {
                (owner_of(column::TYPE_FIELDS), column::FIELD_NAME, column::FIELD_SIGNATURE)
            }
            Table::MethodDef => {
                (owner_of(column::TYPE_METHODS), column::METHOD_NAME, column::METHOD_SIGNATURE)
            }
            Table::MemberRef => (
                tables.token(column::MEMBER_REF_PARENT, row),
                column::MEMBER_REF_NAME,
                column::MEMBER_REF_SIGNATURE,
            ),
            Table::MethodSpec => {
                let mut blob = tables.blob(column::METHOD_SPEC_ARGUMENTS, row);
                blob.u8()?;
                let arguments = self.types(blob.compressed()? as usize, &mut blob, self.generics);
                return self.named(tables.token(column::METHOD_SPEC_METHOD, row)?, arguments);
            }
            Table::StandAloneSig => {
                return self
                    .parameters(tables.blob(column::STAND_ALONE_SIGNATURE, row), self.generics);
            }
            _ => {
                return Some(
                    self.generics.spell(
                        &Decoder::new(self.module, &Marks::default(), Nullability::Oblivious)
                            .token(Some(token)),
                    ),
                );
            }
        };
        const FIELD: u8 = 0x06;
        let owner =
            Decoder::new(self.module, &Marks::default(), Nullability::Oblivious).token(owner);
        let of_type = if let crate::TypeSig::Named(named) = &owner {
            named.args.iter().map(|ty| self.generics.spell(ty)).collect()
        } else {
            Vec::new()
        };
        let generic = if arguments.is_empty() {
            String::new()
        } else {
            format!("<{}>", arguments.join(", "))
        };
        let blob = tables.blob(signature, row);
        let parameters = if blob.peek() == Some(FIELD) {
            String::new()
        } else {
            self.parameters(blob, &Generics { of_type, of_method: arguments })?
        };
        Some(format!(
            "{}::{}{generic}{parameters}",
            self.generics.spell(&owner),
            String::from_utf8_lossy(tables.text(name, row))
        ))
    }

    fn parameters(&self, mut blob: Cursor<'_>, generics: &Generics) -> Option<String> {
        let count = Header::read(&mut blob)?.parameter_count;
        Some(format!("({})", self.types(count + 1, &mut blob, generics)[1..].join(", ")))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_names_stand_at_their_codes() {
        let code = |table: &str, name: &str| {
            table.split(' ').position(|it| it.split(':').next() == Some(name))
        };
        let known = [
            ("ret", 0x2A),
            ("callvirt", 0x6F),
            ("unbox.any", 0xA5),
            ("conv.ovf.i1", 0xB3),
            ("mkrefany", 0xC6),
            ("conv.u", 0xE0),
        ];
        for (name, expected) in known {
            assert_eq!(code(super::ONE_BYTE, name), Some(expected), "{name}");
        }
        assert_eq!(code(super::TWO_BYTES, "readonly."), Some(0x1E));
    }
}
