package io.merapi.language.random.indices;

import java.util.List;

/**
 * The forms that bodies are made of. {@link Expander} says what each {@code $} stands for; of the texts between two
 * backticks it picks one. Many forms are right for some arguments only, or wrong by one on purpose.
 */
final class Grammar {
    static final List<String> SMALL = List.of("`0,1,1,2,3,5`", "`p,q,s,t`", "`p,q,(-1),(-2)`",
            "`tiny,(letter >> 13),(flag ? 2 : -1)`");
    static final List<String> DIVISOR = List.of("`w,w,s,n`", "`2,3,4,7,16`", "`w,s,p,(-3),(-1)`");
    static final List<String> LIMIT = List.of("n", "`n,w,h,t`", "`getGlobalSize(),total,8,33`");

    /** Never negative while the variables are not. */
    static final List<String> PLAIN_INDEX = List.of("$V", "$V", "($V + `1,2,t,n`)", "($V * `2,3,s`)", "($V `/,%` w)",
            "($V * w + $V)", "($V & `m,7`)", "Math.min($V, n - 1)", "Math.max($V - 1, 0)", "($V >> 1)");

    static final List<String> AFFINE = List.of("($I `+,-` $S)", "($S - $I)", "($I * $S)", "($I `+,+,-` $I)",
            "($V * `w,t,p` + $I)", "(`-,~`$I)", "($L - 1 - $I)", "($V * p + $V * q + $S)",
            "(int) ((long) $I * $S + $S)", "($I * `2,3,s` - $V)");

    static final List<String> DIVIDING = List.of("($I `/,%` $D)", "(($I - `n,t,1,w`) `/,%` $D)",
            "($V / w * h + $V % w)", "($V % w * $S)", "(-$V `/,%` $D)",
            "Math.`floorMod,floorDiv`($I - $S, $D)", "(($I + $L) % $L)", "($I / $D * $D)", "($I - $V / w * w)",
            "(int) (((long) $I - $S) `/,%` $D)", "($L `/,%` ($V + `1,1,0`))", "($I % ($V + 1))");

    static final List<String> BITWISE = List.of("($I `>>,>>,<<,>>>` `1,2,3,33,s`)", "($I & `m,m,7,~3,-2,p,0x80000007`)",
            "($I `|,^` `1,3,m,p`)", "(($I - $S) `>>>,>>` `26,28,31,p,32`)", "($I `&,|,^` $I)", "(($I - $L) >> `1,2`)",
            "(1 << ($I & 7))", "($I << `32,p`)", "(int) (((long) $I - $S) `>>>,>>` `1,32,58,65`)");

    static final List<String> CLAMPING = List.of("Math.`min,max`($I, `$L,$L - 1,$S,$I`)", "Math.abs($I - `$S,$L`)",
            "Math.max(`0,0,$S`, Math.min($I, $L - 1))", "Math.min(Math.max($I, 0), $L - `1,0`)", "($C ? $I : $I)",
            "clamp($I, `0,$S`, $L - 1)", "($V `<,<=,>,==,!=` $L ? $V : `0,$L - 1,$V - $L`)",
            "($V `>,>=,!=` 0 ? $V - 1 : `0,$L`)", "(int) Math.`min,max`((long) $I, $L)");

    static final List<String> WRAPPING = List.of("($I + big - big)", "($I * big * `2,4,65536` + $V)",
            "($I `*,+,-` big `>>,>>>` `24,28`)", "(($I `*,+` big) `% $D,& m,/ 0x8000000`)", "(int) ($I `+,-` wide)",
            "(int) ((long) $I * `p,big` + wide)", "(int) ($I * wide `>> 32,>>> 58,% 5`)", "(byte) ($I `* $S,+ 100`)",
            "((short) ($I + 32760) `/ 64,% 9`)", "((char) ($I - $S) `>> 8,% 11`)", "(Math.abs($I + big) `% $D,>> 27`)",
            "Math.max(Math.min($I + big, $L), `0,-9`)", "(int) Math.min((long) $I + big, $L)", "($I + big + big)",
            "(-($I + big) >> 28)", "(($I + big) / `p,-1` >> 28)", "(int) ((long) ($I + big) - big >> 29)");

    static final List<String> OPAQUE = List.of("idx[$I$x]", "idx[$V$x]", "(v `& 7,% 5,>>> 29`)",
            "($V * ($V `& 3,% 3`))", "(int) Math.sqrt($I)",
            "(int) ($I * 0.5f)", "($V * $V `/ n,% w,>> 6`)", "Integer.`bitCount,signum,numberOfLeadingZeros`($I)",
            "scramble($I, $S)", "(shorts[$V$s] `>> 12,>>> 28,% 4`)", "Integer.compare($I, $L)");

    static final List<List<String>> INDEX = List.of(AFFINE, AFFINE, AFFINE, AFFINE, DIVIDING, DIVIDING, BITWISE,
            CLAMPING, CLAMPING, WRAPPING, OPAQUE);

    /** Different for each item, with most arguments. */
    static final List<String> OWN_INDEX = List.of("i", "i", "i", "i", "i", "i", "(i + $S)", "(`n,total` - 1 - i)",
            "(i * `2,s,p,-1`)", "(i % w * `h,total` + i / w)", "(i / w * (w + `0,1,q`) + i % w)", "(i ^ `1,m`)",
            "((i + t) % total)", "(i << 1 | 1)", "(i + big - big)", "(i * big * 2 + i)", "(int) (i + wide)",
            "(i + i / `w,4`)", "((i - t) / s * s + (i - t) % s)", "(i `<,>` n ? i : i + 1)");

    static final List<String> CONDITION = List.of("$V `<,<=,>,>=` $L", "$V `<,<=,>,>=,==,!=` `$S,$V,$I`",
            "$I `<,>=` $L", "($V `% 2,% s,& 1,% w`) `==,!=` 0", "(v & `1,4`) == 0", "`p,q,t` `>,==,!=,<` `0,1`",
            "`,!`flag",
            "(($C) `&&,||,&,|,^` ($C))", "!($C)", "$V + big `<,>` `0,big`", "inside($I, $L)");

    /** That {@code $j} is an index below {@code $l}, or nearly so. */
    static final List<String> GUARD = List.of("$j >= 0 && $j < $l", "$j >= 0 && $j < $l", "!($j < 0 || $j >= $l)",
            "$j `>,>=` `0,-1,1` && $j `<,<=` $l`, - 1, + 1`", "inside($j, $l)", "$j `<,<,<=,!=` $l", "$l `>,>=` $j",
            "$j >= 0 & $j < $l", "$j `>=,>,!=,==` `0,$S`", "($j | $l - 1 - $j) >= 0", "$l - $j > `0,0,-1,1`",
            "Integer.compareUnsigned($j, $l) < 0", "$j `+ $S,* 2,/ 2,* p,>> 1,% w` < $l", "$j + big < $l + big",
            "(long) $j `,+ wide,* big` < $l", "$j < $l `||,&&` $C", "-$j > -$l", "(`byte,short,char`) $j < $l",
            "Math.abs($j) < $l", "$j + Integer.MIN_VALUE < $l + Integer.MIN_VALUE");

    static final List<String> READ = List.of("v = v * 31 + (int) $a[$I$o];");

    static final List<String> GUARDED = List.of(
            "int $j = $I$o;\nif ($G) {\nv += (int) $a[$j];\n$B}",
            "int $j = $I$o;\nif ($G) {\nv += (int) $a[$j`,, + 1, - 1`];\n} else {\nv ^= $I;\n$B}",
            "int $j = $I$o;\nif (!($G)) {\n$R\n}\nv += (int) $a[$j];",
            "int $j = $I$o;\nboolean $r = $G;\n$Bv += $r ? (int) $a[$j] : 3;",
            "int $j = $I$o;\nboolean $r = $C;\nif ($G) {\n$r = `true,false`;\n}\nif ($r) {\nv += (int) $a[$j];\n}",
            "int $j = $I$o;\nif (($G) && $a[$j] > 0) {\nv++;\n$B}",
            "int $j = $I$o;\nif ($G) {\nv++;\n}\nv += (int) $a[$j];",
            "int $j = $I$o;\nif ($j < 0) {\n$j = `0,0,-$j,$j + $l`;\n}`, else`\nif ($j `>=,>=,>` $l) {\n"
                    + "$j = `$l - 1,$l - 1,0,$j - $l`;\n}\nv += (int) $a[$j];",
            "v += (int) $a[clamp($I, 0, $a.length - `1,1,1,0`)];",
            "v += (int) $a[Math.`floorMod,min`($I, $a.length`,, - 1`)];",
            "v += (int) $a[$I `% $a.length,& $a.length - 1`];",
            "if ($C) {\n$B} else {\n$B}",
            "if ($C) {\n$R\n}",
            "int $j = $I;\nif ($C) {\n$j = $I;\n}\n$B",
            "int $j = $I;\nswitch ($j`, % 4, & 3`) {\ncase 0:\n$B`break;,`\ncase `1,2,-1`:\n$Bbreak;\ndefault:\n$B}",
            "int[] $r = $C ? a : b;\nv += $r[$P];");

    static final List<String> LOOP = List.of(
            "for (int $k = 0; $k < `t,t,w,4`; $k++) {\n$B}",
            "for (int $k = 0; $k < `t,t,w,4`; $k++) {\nv += (int) $a[$V * `t,w,1` + $k$o];\n}",
            "for (int $k = $S; $k `<,<=` `t,t + $S,7`; $k += `1,2,3,s`) {\n$B}",
            "for (int $k = `t,t - 1,6`; $k `>,>=` `0,$S`; $k -= `1,1,2,s`) {\n$B}",
            "for (int $k = -s; $k <= s; $k++) {\nint $j = $V + $k$o;\nif (!($G)) {\n`continue,continue,break`;\n}\n"
                    + "v += (int) $a[$j];\n}",
            "int $j = $I;\nfor (int $k = $j; $k `<,<=,!=` $j + `t,3`; $k++) {\n$B}",
            "for (int $k = `0,1`; $k `<,<=` `$V % 6,Math.abs($V) / 32,($V & 3)`; $k++) {\n$B}",
            "for (int $k = 0; $k < t; $k++) {\nfor (int $j = `0,$k,$k + 1`; $j `< t,<= $k,< $k`; $j++) {\n$B}\n}",
            "int $j = $I;\nfor (int $k = 0; $k < t; $k++, $j += `$S,w,$k,$V`) {\n$B}\nv += (int) $a[$j$o];",
            "int $j = $I;\nfor (int $k = 0; $k < t; $k++) {\nif ($C) {\n$j`++,--, += 2`;\n}\nv += (int) $a[$j$o];\n}",
            "for (int $k = `n,w,$V,16`; $k > `0,1`; $k `>>= 1,/= 2,/= 3,>>>= 1`) {\n$B}",
            "for (int $k = `1,1,s,$V + 1`; $k `<,<=` `n,w,16`; $k `<<= 1,*= 2,*= 3,+= $k`) {\n$B}",
            "for (int $k = 0; $k < `t,9`; $k++) {\nif ($C) {\n`break,continue`;\n}\n$B}",
            "int $k = $S;\ndo {\n$B$k += `1,s`;\n} while ($k `<,<=` t);\nv += (int) $a[$k$o];",
            "int $k = `t,3`;\nwhile (`$k--,--$k` `>,>=` 0) {\n$B}\nv += (int) $a[$k$o];",
            "int $k = 0;\nwhile (true) {\n$Bif (`++$k,$k++` `>=,>,==` t) {\nbreak;\n}\n}\nv += (int) $a[$k$o];",
            "int $k = 0;\nfor (; $k < t && $C; $k += `1,s`) {\nv += $k;\n}\nv += (int) $a[$k$o];",
            "for (int $k = 0; $k < t; $k++) {\nif ($C) {\n$k `+= 2,+= s,*= 2`;\n}\n$B}",
            "for (int $k = 0; $k != `t * 2,t,6`; $k += `2,2,s`) {\nv += (int) $a[$k$o];\n}",
            "for (int $k = 0; $k `<,<=` t; $k += `p,q`) {\nv += (int) $a[$k$o];\nif ($k < -9) {\nbreak;\n}\n}",
            "for (int $k = $V`, & 7`; $k `<,<,<=` $a.length; $k += `n,16,getGlobalSize()`) {\nv += (int) $a[$k];\n}",
            "for (long $r = 0; $r < `t,t + wide % 3`; $r++) {\nint $k = (int) ($r`, + wide`);\n$B}",
            "for (int $k = idx[$V$x]; $k < idx[$V + 1$x]; $k++) {\nv += (int) $a[`$k,$k,idx[$k$x]`$o];\n}",
            "int $j = idx[$V$x];\nfor (int $k = `0,$j - 3`; $k `<,<=` $j; $k += `1,1,2`) {\n$B}",
            "for (int $k = idx[$V$x]; $k `>,>=` 0; $k -= `1,3`) {\nv += (int) $a[$k * $S + $V$o];\n}",
            "$r:\nfor (int $k = 0; $k < t; $k++) {\nfor (int $j = 0; $j < 3; $j++) {\nif ($C) {\n"
                    + "`break,continue` $r;\n}\n$B}\n}",
            "boolean $r = `true,$C`;\nfor (int $k = 0; $k < t; $k++) {\nif ($r) {\nv += (int) $a[$k$o];\n}\n"
                    + "$r = $k `<,>,!=` $S`, && $C`;\n}",
            "int $j = $V;\nfor (int $k = 0; $k < t; $j = $k++) {\nv += (int) $a[`$j,$j - $k`$o];\n}",
            "int[] $r = new int[`4,8`];\nfor (int $k = 0; $k < `4,t`; $k++) {\n$r[$k] = v + $k;\n}\n"
                    + "v += $r[$I `& 3,& 3,% 4`];");

    static final List<String> OVERFLOWING_LOOP = List.of(
            "for (int $r = Integer.MAX_VALUE - t; $r > 0; $r += `1,s`) {\nint $k = Integer.MAX_VALUE - $r;\n$B}",
            "for (int $r = big - t; $r `<,<=` big; $r += `1,2,s`) {\nv += (int) $a[$r - big$o];\n"
                    + "if ($r - big > 5) {\nbreak;\n}\n}",
            "for (int $r = big + t; $r `>,>=` big; $r -= `1,2,s`) {\nv += (int) $a[$r - big$o];\n"
                    + "if ($r - big < -5) {\nbreak;\n}\n}",
            "for (int $r = $V; $r `>= 0,< Integer.MAX_VALUE - 9`; $r += 0x30000000) {\nv += (int) $a[($r >> 28)$o];\n"
                    + "if ($r < 0) {\nbreak;\n}\n}",
            "for (int $r = $V; $r < n; $r += big) {\nv += (int) $a[`$r,($r >> 26)`$o];\nif ($r < 0) {\nbreak;\n}\n}",
            "for (int $r = 1 << 27; $r `!=,>` 0; $r <<= 1) {\nint $k = $r >> 27;\n$B}",
            "for (byte $k = 120; $k `> 0,!= -126`; $k += 2) {\nv += (int) $a[$k$o];\n}",
            "int $j = $V;\nfor (int $k = 0; $k < t; $k++, $j += big) {\nv += (int) $a[`($j >> 28),$j % 7`$o];\n}");

    static final List<String> STORE = List.of("$w[$U$p] = $X;");

    static final List<String> STORES = List.of(
            "int $j = $U$p;\n$w[$j] = ($t) ($w[$j] + v);",
            "int $j = $U$p;\n$w[$j] = $X;\n$Bv += (int) $w[$j];",
            "int $j = $U$p;\nif ($C) {\n$w[$j] = $X;\n}\nv += (int) $w[$j];\n$w[$j] = $X;",
            "int $j = $U$p;\n$w[$j] = $X;\nv += $C ? (int) $w[$j] : (int) $a[$P$o];\n$w[$j] = ($t) v;",
            "if ($C) {\n$w[$U$p] = $X;\n}",
            "int $j = $U$p;\nif ($C) {\n$w[$j] = $X;\n} else`, if ($C)` {\n$w[$j] = $X;\n}",
            "if ($C) {\n$w[2 * i$p] = $X;\n} else {\n$w[2 * i + 1$p] = $X;\n}",
            "int $j = $U * `2,2,3`$p;\n$w[$j] = $X;\n$w[$j `+,+,-` 1] = $X;",
            "int $j = $U$p;\nif ($H) {\n$w[$j] = $X;\n}",
            "int $j = $U$p;\nif (!($H)) {\n$R\n}\n$w[$j] = $X;",
            "if (i % s == `0,0,1`) {\n$w[i / s$p] = $X;\n}",
            "if (i `==,==,!=` `$S,n - 1`) {\n$w[i$p] = $X;\n}",
            "if (i == `0,t,n - 1`) {\nfor (int $k = 0; $k < w; $k++) {\n$w[$k$p] = $X;\n}\n}",
            "for (int $k = `0,0,1`; $k `<,<,<=` t; $k`++,++, += 2`) {\n$w[i * `t,t,(t + 1),8` + $k$p] = $X;\n}",
            "for (int $k = `t - 1,2`; $k `>=,>` 0; $k--) {\n$w[i + $k * `total,total,n`$p] = $X;\n}",
            "for (int $k = 0; $k < 4; $k++) {\nif ($C) {\n`break,continue`;\n}\n$w[i * 4 + $k$p] = $X;\n}",
            "for (int $k = 0; $k < 3; $k++) {\n$w[i * 3 + $k$p] = $X;\nif ($C) {\n`break;,$R`\n}\n}",
            "for (int $k = 0; $k < `t,$V % 3,q`; $k++) {\n$w[i$p] = $X;\n}",
            "for (int $k = 0; $k `<,<=` i % 4; $k++) {\n$w[i * 4 + $k$p] = $X;\n}",
            "for (int $k = i; $k < `n,n * 3,$w.length`; $k += `total,total,total + 1`) {\n$w[$k$p] = $X;\n}",
            "for (int $k = i * s; $k < Math.min(i * s + s, n); $k++) {\n$w[$k$p] = $X;\n}",
            "for (int $k = 0; $k < `2,t`; $k++) {\nfor (int $j = `0,0,$k`; $j < `3,3,s`; $j++) {\n"
                    + "$w[(i * `2,t` + $k) * 3 + $j$p] = $X;\n}\n}",
            "int $k = 0;\ndo {\n$w[i * Math.max(t, 1) + $k$p] = $X;\n} while (++$k < t);",
            "$w[2 * i$p] = ($t) (v + $w[2 * $I + 1$p]);",
            "$w[i$p] = ($t) (v + $w[`total + $P,-1 - $P,2 * total - 1 - i`$p]);");

    static final List<String> SHARED_STORES = List.of(
            "Atomics.add(counts, $I$c, 1 + (v & 7));",
            "Atomics.`add,max`(counts, `$S,v & 7,$V % w,$V / 8`$c, v & 1023);");

    static final List<String> NESTED = List.of(
            "v += (int) rows[$P$y][$P$z];",
            "v += (int) rows[$V `/ w,% h,& 7`$y][$I `% w,& m`$z];",
            "float[] $r = rows[$V % h$y];\nif ($r != null) {\nfor (int $k = 0; $k `<,<,<=` $r.length; $k += 3) {\n"
                    + "v += (int) $r[$k];\n}\n}",
            "float[] $r = rows[i / w$y];\nif (`$r != null && ,`i % w < `$r.length,rows[0].length`) {\n"
                    + "$r[i % w] = v;\n}",
            "rows[i / w$y][i % w$z] = `v,rows[i / w$y][i % w$z] * 0.5f + v`;",
            "float[] $r = rows[i$y];\nfor (int $k = 0; $k < `t,$r.length`; $k++) {\n$r[$k] = v + $k;\n}");

    /** These see {@code l} and {@code size}: the item's place in its group, and the number of items there. */
    static final List<String> BARRIER = List.of(
            "tile[l] = v;\nbarrier();\nv += tile[`size - 1 - l,(l + 1) % size,l / 2,0,l ^ 1,l + 1,l - q`];\nbarrier();",
            "tile[l] = v;\nbarrier();\nfor (int $k = size / 2; $k > 0; $k `>>= 1,/= 2`) {\nif (l < $k) {\n"
                    + "tile[l] = tile[l] + tile[l + $k];\n}\nbarrier();\n}\nv += tile[0];\nbarrier();",
            "tile[l] = v;\nfor (int $k = 1; $k < size; $k *= 2) {\nbarrier();\n"
                    + "v += l `>=,>=,>` $k ? tile[l - $k] : 0;\nbarrier();\ntile[l] = v;\n}\nbarrier();",
            "for (int $k = 0; $k < `t,2,getGroupId() % 3,idx[getGroupId()$x] % 4`; $k++) {\n"
                    + "tile[l] = (int) $a[$k * size + `l,i`$o];\nbarrier();\n"
                    + "for (int $j = 0; $j < Math.min(size, 5); $j++) {\nv = v * 3 + tile[$j];\n}\nbarrier();\n}",
            "for (int $k = 0; $k < `t,l % 3,(v & 3),i % 2 + 1`; $k++) {\n$Btile[l] = v;\nbarrier();\n"
                    + "v += tile[`0,size - 1 - l`];\nbarrier();\n}",
            "for (int $k = 0; $k < t; $k++) {\nif ($C) {\n`break;,continue;,$R`\n}\ntile[l] = v + $k;\nbarrier();\n"
                    + "v += tile[(l + 1) % size];\nbarrier();\n}",
            "int $j = 1;\nif ($C) {\n$j = 2;\n}\nfor (int $k = 0; $k < $j; $k++) {\ntile[l] = v;\nbarrier();\n"
                    + "v += tile[size - 1 - l];\nbarrier();\n}",
            "if ($C) {\ntile[l] = v;\nbarrier();\nv += tile[l / 2];\nbarrier();\n}",
            "Atomics.add(tile, `v & 3,l / 2,$P % size`, l + 1);\nbarrier();\nv += tile[l];\nbarrier();",
            "$w[getGroupId() * size + l$p] = $X;\nbarrier();\nv += (int) $w[getGroupId() * size + size - 1 - l$p];",
            "tile[l] = v;\nbarrier();\nif (l == 0) {\n$w[getGroupId()$p] = ($t) tile[size - 1];\n}\nbarrier();");

    /** Loops whose loads neighbouring items share. These see {@code row} and {@code column}. */
    static final List<String> PRODUCT = List.of(
            "for (int $k = 0; $k < depth; $k++) {\nsum += f[row * depth + $k$f] * e[$k * w + column$e];\n}",
            "for (int $k = 0; $k < depth; $k++) {\nsum += f[row * depth + $k$f] * e[column * depth + $k$e];\n}",
            "for (int $k = `0,1,q`; $k `<,<=` depth; $k += `1,2,s`) {\nv += (int) $a[$k * $S + `row,column`$o] * i;\n}",
            "for (int $k = depth - 1; $k >= 0; $k--) {\nfloat $r = f[$k$f] - e[i$e];\nsum += $r * $r;\n}",
            "for (int $k = -1; $k <= 1; $k++) {\nfor (int $j = -s; $j <= s; $j++) {\n"
                    + "sum += f[clamp(row + $k, 0, h - 1) * w + `column + $j,Math.abs(column + $j)`$f]"
                    + " * e[$k * 9 + $j$e];\n}\n}",
            "for (int $k = 0; $k < `depth,row,column % 5`; $k++) {\nsum += f[row + $k$f] * e[$k + column$e];\n"
                    + "if (`sum > 900,$C`) {\n`break;,sum *= 0.5f;,$R`\n}\n}",
            "for (int $k = 0; $k < depth; $k++) {\nsum += f[idx[$k$x]$f] * e[`$k * w + column,$I`$e];\n}",
            "for (int $k = 0; $k < t; $k++) {\nfor (int $j = 0; $j < `depth,$k`; $j++) {\n"
                    + "sum += f[row + $j$f] * e[column * s + $k$e];\n}\n$w[i * t + $k$p] = ($t) sum;\n}",
            "int $j = column;\nfor (int $k = 0; $k < depth; $k++, $j += `w,p`) {\n"
                    + "v = Math.`min,max`(v, a[$j + aAt] + b[row + $k + bAt]) + `1,$k,$V`;\n}",
            "for (int $k = 0; $k < depth; $k++) {\n$w[i$p] = ($t) ($w[i$p] + f[row * depth + $k$f]);\n}");

    private Grammar() {
    }
}
