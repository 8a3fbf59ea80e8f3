/* Made by scripts/hot-functions. */
SECTIONS { .text.hot : {
*.addr2line.*-cgu.*( .text._RNvMNt*4core5sliceSh11starts_with*9addr2line
  .text._RNvMNt*4core5sliceSh9ends_with*9addr2line
  .text._RNvMs_Nt*5alloc3vecINt*3VechE7reserve*9addr2line
  .text.unlikely._RINvNvMs2_Nt*5alloc7raw_vecINt*11RawVecInnerpE7reserve21do_reserve_and_handleNtNt*5alloc6GlobalE*9addr2line )
*.aho_corasick.*-cgu.*( .text._ZN4core5slice5index5range17h*
  .text._ZN67_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.alloc.*-cgu.*( .text._RNvMNt*5alloc6stringNt*6String15from_utf8_lossy
  .text._RNvMNt*5alloc6stringNt*6String17try_reserve_exact
  .text._RNvMs3_Nt*5alloc3stre12to_lowercase
  .text._RNvMs3_Nt*5alloc3stre12to_uppercase
  .text._RNvMs5_Nt*5alloc4wtf8NtNt*4core4wtf84Wtf88into_box
  .text._RNvMs_NtNt*5alloc3ffi5c_strNt*7CString19__from_vec_unchecked
  .text._RNvMs_NtNt*5alloc3ffi5c_strNt*7CString8from_raw
  .text._RNvNt*5alloc4sync32arcinner_layout_for_value_layout
  .text._RNvNvNt*5alloc3fmt6format12format_inner
  .text._RNvXs4_Nt*5alloc6stringNt*6StringNtNt*4core5clone5Clone10clone_from
  .text._RNvXs4_Nt*5alloc6stringNt*6StringNtNt*4core5clone5Clone5clone
  .text._RNvXsD_Nt*5alloc3vecINt*3VechEINtNt*4core7convert4FromReE4from
  .text._RNvXsP_Nt*5alloc6stringNt*6StringINtNt*4core7convert4FromINtNt*6borrow3CoweEE4from
  .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write10write_char
  .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str
  .text._RNvXs_NvMs_NtNt*5alloc3ffi5c_strNt*7CString3newRShNt*11SpecNewImpl13spec_new_impl
  .text._RNvXsf_Nt*5alloc5boxedINt*3*4core5clone5Clone5clone
  .text.unlikely._RINvNvMs2_Nt*5alloc7raw_vecINt*11RawVecInnerpE7reserve21do_reserve_and_handleNtNt*5alloc6GlobalE*
  .text.unlikely._RNvMs4_Nt*5alloc7raw_vecNt*11RawVecInner11finish_grow* )
*.atomic_waker.*-cgu.*( .text._ZN12atomic_waker11AtomicWaker3new17h*
  .text._ZN12atomic_waker11AtomicWaker4wake17h*
  .text._ZN12atomic_waker11AtomicWaker8register17h* )
*.bytes.*-cgu.*( .text._ZN104_$LT$core..sync..atomic..AtomicPtr$LT$T$GT$$u20$as$u20$bytes..loom..sync..atomic..AtomicMut$LT$T$GT$$GT$8with_mut17h*
  .text._ZN121_$LT$$RF$mut$u20$bytes..buf..uninit_slice..UninitSlice$u20$as$u20$core..convert..From$LT$$RF$mut$u20$$u5b$u8$u5d$$GT$$GT$4from17h*
  .text._ZN4core5slice5index5range17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16into_boxed_slice17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$17extend_from_slice17h*
  .text._ZN5bytes5bytes11shared_drop17h*
  .text._ZN5bytes5bytes11static_drop17h*
  .text._ZN5bytes5bytes12shared_clone17h*
  .text._ZN5bytes5bytes12static_clone17h*
  .text._ZN5bytes5bytes14release_shared17h*
  .text._ZN5bytes5bytes16free_boxed_slice17h*
  .text._ZN5bytes5bytes20promotable_even_drop17h*
  .text._ZN5bytes5bytes21promotable_even_clone17h*
  .text._ZN5bytes5bytes5Bytes15copy_from_slice17h*
  .text._ZN5bytes5bytes5Bytes5slice17h*
  .text._ZN5bytes5bytes5Bytes8split_to17h*
  .text._ZN5bytes5bytes5Bytes9split_off17h*
  .text._ZN5bytes9bytes_mut13shared_v_drop17h*
  .text._ZN5bytes9bytes_mut14release_shared17h*
  .text._ZN5bytes9bytes_mut14shared_v_clone17h*
  .text._ZN5bytes9bytes_mut8BytesMut13reserve_inner17h*
  .text._ZN5bytes9bytes_mut8BytesMut17advance_unchecked17h*
  .text._ZN5bytes9bytes_mut8BytesMut17promote_to_shared17h*
  .text._ZN5bytes9bytes_mut8BytesMut8split_to17h*
  .text._ZN62_$LT$bytes..bytes..Shared$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN68_$LT$bytes..bytes_mut..BytesMut$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$bytes..bytes..Bytes$u20$as$u20$core..convert..From$LT$alloc..string..String$GT$$GT$4from17h*
  .text._ZN92_$LT$bytes..bytes..Bytes$u20$as$u20$core..convert..From$LT$alloc..vec..Vec$LT$u8$GT$$GT$$GT$4from17h*
  .text.unlikely._ZN5bytes5bytes17shallow_clone_vec17h* )
*.clap_builder.*-cgu.*( .text._RNvXsq_Nt*5alloc6stringNt*6StringNtNt*4core3fmt7Display3fmt.llvm.7661696158171705283
  .text._ZN100_$LT$clap_builder..builder..str..Str$u20$as$u20$core..convert..From$LT$alloc..string..String$GT$$GT$4from17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN102_$LT$std..ffi..os_str..OsString$u20$as$u20$clap_builder..builder..value_parser..ValueParserFactory$GT$12value_parser17h*
  .text._ZN104_$LT$core..iter..adapters..cloned..Cloned$LT$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN107_$LT$clap_builder..util..any_value..AnyValueId$u20$as$u20$core..cmp..PartialEq$LT$core..any..TypeId$GT$$GT$2eq17h*
  .text._ZN110_$LT$I$u20$as$u20$clap_builder..builder..resettable..IntoResettable$LT$clap_builder..builder..str..Str$GT$$GT$15into_resettable17h*
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN115_$LT$clap_builder..builder..os_str..OsStr$u20$as$u20$core..convert..From$LT$clap_builder..builder..str..Str$GT$$GT$4from17h*
  .text._ZN118_$LT$$u5b$core..mem..maybe_uninit..MaybeUninit$LT$T$GT$$u5d$$u20$as$u20$core..array..iter..iter_inner..PartialDrop$GT$12partial_drop17h*
  .text._ZN121_$LT$clap_builder..builder..command..Command$u20$as$u20$core..ops..index..Index$LT$$RF$clap_builder..util..id..Id$GT$$GT$5index17h*
  .text._ZN123_$LT$I$u20$as$u20$clap_builder..builder..resettable..IntoResettable$LT$clap_builder..builder..styled_str..StyledStr$GT$$GT$15into_resettable17h*
  .text._ZN126_$LT$clap_builder..builder..value_parser..BoolValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$9parse_ref17h*
  .text._ZN128_$LT$clap_builder..builder..value_parser..StringValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$5parse17h*
  .text._ZN128_$LT$clap_builder..builder..value_parser..StringValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$9parse_ref17h*
  .text._ZN129_$LT$clap_builder..builder..value_parser..PathBufValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$5parse17h*
  .text._ZN129_$LT$clap_builder..builder..value_parser..PathBufValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$9parse_ref17h*
  .text._ZN12clap_builder4util2id2Id15from_static_ref17h*
  .text._ZN12clap_builder4util5graph19ChildGraph$LT$T$GT$13with_capacity17h*
  .text._ZN12clap_builder4util8flat_map18Entry$LT$K$C$V$GT$9or_insert17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$12contains_key17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$12remove_entry17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$16extend_unchecked17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$16insert_unchecked17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$3get17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$5entry17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$6insert17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$6remove17h*
  .text._ZN12clap_builder4util8flat_map20FlatMap$LT$K$C$V$GT$7get_mut17h*
  .text._ZN12clap_builder4util9any_value10AnyValueId2of17h*
  .text._ZN12clap_builder4util9any_value8AnyValue3new17h*
  .text._ZN12clap_builder6output5usage5Usage23get_required_usage_from17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher10add_val_to17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher10subcommand17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher12add_index_to17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher15needs_more_vals17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher16start_custom_arg17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher18pending_values_mut17h*
  .text._ZN12clap_builder6parser11arg_matcher10ArgMatcher21fill_in_global_values17h*
  .text._ZN12clap_builder6parser5error12MatchesError6unwrap17h*
  .text._ZN12clap_builder6parser6parser6Parser12add_defaults17h*
  .text._ZN12clap_builder6parser6parser6Parser15parse_opt_value17h*
  .text._ZN12clap_builder6parser6parser6Parser15push_arg_values17h*
  .text._ZN12clap_builder6parser6parser6Parser15resolve_pending17h*
  .text._ZN12clap_builder6parser6parser6Parser16get_matches_with17h*
  .text._ZN12clap_builder6parser6parser6Parser16start_custom_arg17h*
  .text._ZN12clap_builder6parser6parser6Parser19possible_subcommand17h*
  .text._ZN12clap_builder6parser6parser6Parser5react17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches11try_get_one17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches8get_flag17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg10append_val17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg12vals_flatten17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg13infer_type_id17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg13new_val_group17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg14check_explicit17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg5first17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg7new_arg17h*
  .text._ZN12clap_builder6parser7matches11matched_arg10MatchedArg8num_vals17h*
  .text._ZN12clap_builder6parser9validator23gather_direct_conflicts17h*
  .text._ZN12clap_builder6parser9validator9Conflicts16gather_conflicts17h*
  .text._ZN12clap_builder6parser9validator9Validator18validate_conflicts17h*
  .text._ZN12clap_builder6parser9validator9Validator8validate17h*
  .text._ZN12clap_builder7builder12app_settings8AppFlags6is_set17h*
  .text._ZN12clap_builder7builder12arg_settings8ArgFlags3set17h*
  .text._ZN12clap_builder7builder12arg_settings8ArgFlags5unset17h*
  .text._ZN12clap_builder7builder3arg3Arg11value_names17h*
  .text._ZN12clap_builder7builder3arg3Arg19get_possible_values17h*
  .text._ZN12clap_builder7builder3arg3Arg3new17h*
  .text._ZN12clap_builder7builder3arg3Arg6_build17h*
  .text._ZN12clap_builder7builder3ext10Extensions3get17h*
  .text._ZN12clap_builder7builder3ext10Extensions6update17h*
  .text._ZN12clap_builder7builder6action9ArgAction20default_value_parser17h*
  .text._ZN12clap_builder7builder6os_str5OsStr12to_os_string17h*
  .text._ZN12clap_builder7builder6os_str5inner5Inner8from_ref17h*
  .text._ZN12clap_builder7builder7command7Command11_build_self17h*
  .text._ZN12clap_builder7builder7command7Command12arg_internal17h*
  .text._ZN12clap_builder7builder7command7Command14required_graph17h*
  .text._ZN12clap_builder7builder7command7Command17_build_subcommand17h*
  .text._ZN12clap_builder7builder7command7Command19subcommand_internal17h*
  .text._ZN12clap_builder7builder7command7Command19unroll_arg_requires17h*
  .text._ZN12clap_builder7builder7command7Command21_propagate_subcommand17h*
  .text._ZN12clap_builder7builder7command7Command3arg17h*
  .text._ZN12clap_builder7builder7command7Command3new17h*
  .text._ZN12clap_builder7builder7command7Command3new9new_inner17h*
  .text._ZN12clap_builder7builder7command7Command4find17h*
  .text._ZN12clap_builder7builder7command7Command5about17h*
  .text._ZN12clap_builder7builder7command7Command9_do_parse17h*
  .text._ZN12clap_builder7mkeymap7MKeyMap3get17h*
  .text._ZN12clap_builder7mkeymap7MKeyMap6_build17h*
  .text._ZN130_$LT$clap_builder..builder..value_parser..OsStringValueParser$u20$as$u20$clap_builder..builder..value_parser..TypedValueParser$GT$9parse_ref17h*
  .text._ZN142_$LT$alloc..vec..Vec$LT$T$C$A1$GT$$u20$as$u20$alloc..vec..spec_extend..SpecExtend$LT$T$C$alloc..vec..into_iter..IntoIter$LT$T$C$A2$GT$$GT$$GT$11spec_extend17h*
  .text._ZN36_$LT$T$u20$as$u20$core..any..Any$GT$7type_id17h*
  .text._ZN3std4path4Path3new17h*
  .text._ZN44_$LT$$RF$T$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN4core3ptr103drop_in_place$LT$core..option..Option$LT$clap_builder..parser..matches..matched_arg..MatchedArg$GT$$GT$17h*
  .text._ZN4core3ptr128drop_in_place$LT$core..option..Option$LT$alloc..boxed..Box$LT$clap_builder..parser..matches..arg_matches..SubCommand$GT$$GT$$GT$17h*
  .text._ZN4core3ptr149drop_in_place$LT$clap_builder..util..flat_map..FlatMap$LT$clap_builder..util..id..Id$C$clap_builder..parser..matches..matched_arg..MatchedArg$GT$$GT$17h*
  .text._ZN4core3ptr178drop_in_place$LT$core..iter..adapters..flatten..Flatten$LT$alloc..vec..into_iter..IntoIter$LT$core..option..Option$LT$clap_builder..builder..styled_str..StyledStr$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr39drop_in_place$LT$std..path..PathBuf$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr61drop_in_place$LT$clap_builder..parser..parser..ParseState$GT$17h*
  .text._ZN4core3ptr62drop_in_place$LT$clap_builder..parser..parser..ParseResult$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr71drop_in_place$LT$clap_builder..builder..arg_predicate..ArgPredicate$GT$17h*
  .text._ZN4core3ptr75drop_in_place$LT$$u5b$clap_builder..builder..styled_str..StyledStr$u5d$$GT$17h*
  .text._ZN4core3ptr89drop_in_place$LT$core..option..Option$LT$clap_builder..parser..parser..PendingArg$GT$$GT$17h*
  .text._ZN4core3ptr97drop_in_place$LT$core..option..Option$LT$clap_builder..builder..value_parser..ValueParser$GT$$GT$17h*
  .text._ZN53_$LT$T$u20$as$u20$core..slice..cmp..SliceContains$GT$14slice_contains17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$14extend_trusted17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16extend_desugared17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16into_boxed_slice17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN67_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN73_$LT$P$u20$as$u20$clap_builder..builder..value_parser..AnyValueParser$GT$10parse_ref_17h*
  .text._ZN73_$LT$P$u20$as$u20$clap_builder..builder..value_parser..AnyValueParser$GT$15possible_values17h*
  .text._ZN73_$LT$P$u20$as$u20$clap_builder..builder..value_parser..AnyValueParser$GT$7type_id17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$std..ffi..os_str..OsString$u20$as$u20$core..convert..From$LT$$RF$T$GT$$GT$4from17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$std..path..PathBuf$u20$as$u20$clap_builder..builder..value_parser..ValueParserFactory$GT$12value_parser17h*
  .text._ZN99_$LT$clap_builder..builder..styled_str..StyledStr$u20$as$u20$core..convert..From$LT$$RF$str$GT$$GT$4from17h* )
*.clap_complete.*-cgu.*( .text._ZN3std3env6var_os17h*
  .text._ZN5alloc3str17join_generic_copy17h*
  .text._ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$4join17h* )
*.clap_lex.*-cgu.*( .text._ZN4core3ptr57drop_in_place$LT$$u5b$std..ffi..os_str..OsString$u5d$$GT$17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h*
  .text._ZN67_$LT$std..ffi..os_str..OsStr$u20$as$u20$clap_lex..ext..OsStrExt$GT$10split_once17h*
  .text._ZN67_$LT$std..ffi..os_str..OsStr$u20$as$u20$clap_lex..ext..OsStrExt$GT$4find17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN8clap_lex7RawArgs4next17h*
  .text._ZN8clap_lex7RawArgs6cursor17h*
  .text._ZN8clap_lex7RawArgs7next_os17h*
  .text._ZN8clap_lex9ParsedArg7to_long17h*
  .text._ZN8clap_lex9ParsedArg8to_short17h*
  .text._ZN8clap_lex9ParsedArg8to_value17h*
  .text._ZN8clap_lex9ParsedArg9is_escape17h* )
*.core.*-cgu.*( .text._RINvNtNt*4core3fmt5float32float_to_decimal_common_shortestdE*
  .text._RNvMNt*4core3stre9from_utf8
  .text._RNvMNtNt*4core3net6parserNt*6Parser14read_ipv4_addr
  .text._RNvMs2_NtNt*4core3fmt8buildersNt*10DebugTuple5field
  .text._RNvMs2_NtNt*4core3fmt8buildersNt*10DebugTuple6finish
  .text._RNvMs3_NtNt*4core3ffi5c_strNt*4CStr19from_bytes_with_nul
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter11debug_tuple
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter12pad_integral
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter19pad_formatted_parts
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter21write_formatted_parts
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter3pad
  .text._RNvMsa_Nt*4core3fmtNt*9Formatter9write_str
  .text._RNvMsa_NtNtNt*4core3fmt3num3impm4__fmt
  .text._RNvMsf_NtNtNt*4core3fmt3num3impy4__fmt
  .text._RNvMsu_NtNt*4core3str7patternNt*11StrSearcher3new
  .text._RNvNt*4core3fmt5write
  .text._RNvNtNt*4core3num7flt2dec17digits_to_dec_str
  .text._RNvNtNt*4core3str5count14do_count_chars
  .text._RNvNtNt*4core3str8converts9from_utf8
  .text._RNvNtNt*4core5slice6memchr14memchr_aligned
  .text._RNvNtNt*4core5slice6memchr7memrchr
  .text._RNvNtNtNt*4core3num7dec2flt5parse12parse_number
  .text._RNvNtNtNtNt*4core3num7flt2dec8strategy5grisu19format_shortest_opt
  .text._RNvNvMsa_Nt*4core3fmtNt*9Formatter12pad_integral12write_prefix
  .text._RNvXNtNtNt*4core3fmt3num3imphNt*7Display3fmt
  .text._RNvXs2_NtNt*4core3net6parserNtNt*7ip_addr8Ipv4AddrNtNtNt*3str6traits7FromStr8from_str
  .text._RNvXs2_NtNt*4core3num7dec2fltdNtNtNt*3str6traits7FromStr8from_str
  .text._RNvXs2_NtNt*4core3str5lossyNt*10Utf8ChunksNtNtNtNt*4iter6traits8iterator8Iterator4next
  .text._RNvXs3_Nt*4core4bstrNt*7*3fmt7Display3fmt
  .text._RNvXs3_NtNtNt*4core3fmt3num3imptNt*7Display3fmt
  .text._RNvXs6_NtNt*4core3fmt3numjNt*8LowerHex3fmt
  .text._RNvXs6_NtNt*4core3net7ip_addrNt*8Ipv4AddrNtNt*3fmt7Display3fmt
  .text._RNvXs7_NtNt*4core3fmt5floatdNt*7Display3fmt
  .text._RNvXsd_NtNtNt*4core3fmt3num3impyNt*7Display3fmt
  .text._RNvXsi_Nt*4core3fmteNt*7Display3fmt )
*.email_address.*-cgu.*( .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h* )
*.fluent_uri.*-cgu.*( .text._ZN132_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$alloc..vec..spec_extend..SpecExtend$LT$$RF$T$C$core..slice..iter..Iter$LT$T$GT$$GT$$GT$11spec_extend17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12strip_prefix17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$17extend_from_slice17h* )
*.form_urlencoded.*-cgu.*( .text._ZN50_$LT$T$u20$as$u20$alloc..string..SpecExtendStr$GT$16spec_extend_into17h*
  .text._ZN89_$LT$form_urlencoded..ByteSerialize$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h* )
*.gimli.*-cgu.*( .text._RNvMs2_Nt*5alloc7raw_vecNt*11RawVecInner10deallocate*5gimli
  .text._RNvMs4_Nt*5alloc7raw_vecNt*11RawVecInner14grow_amortized*5gimli
  .text._RNvMs4_Nt*5alloc7raw_vecNt*11RawVecInner15try_allocate_in*5gimli
  .text._RNvXs1_Nt*5alloc7raw_vecINt*6RawVechENtNtNt*4core3ops4drop4Drop4drop*5gimli
  .text._RNvXso_Nt*5alloc3vecINt*3VecNtNtNt*5gimli4read6abbrev22AttributeSpecificationENtNtNt*4core3ops4drop4Drop4drop*
  .text.unlikely._RNvMs4_Nt*5alloc7raw_vecNt*11RawVecInner11finish_grow*5gimli )
*.hashbrown.*-cgu.*( .text._ZN9hashbrown3raw13RawTableInner10ctrl_slice17h* )
*.http.*-cgu.*( .text._ZN112_$LT$http..header..name..HeaderName$u20$as$u20$core..convert..From$LT$$RF$http..header..name..HeaderName$GT$$GT$4from17h*
  .text._ZN4core3ptr154drop_in_place$LT$$LP$core..any..TypeId$C$alloc..boxed..Box$LT$dyn$u20$http..extensions..AnyClone$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$RP$$GT$17h*
  .text._ZN4core3str4iter22SplitInternal$LT$P$GT$9next_back17h*
  .text._ZN4core4hash11BuildHasher8hash_one17h*
  .text._ZN4http3uri3Uri10from_parts17h*
  .text._ZN4http3uri3Uri11from_shared17h*
  .text._ZN4http3uri3Uri4port17h*
  .text._ZN4http3uri4path12PathAndQuery11from_shared17h*
  .text._ZN4http3uri4path19scan_path_and_query17h*
  .text._ZN4http3uri4port13Port$LT$T$GT$8from_str17h*
  .text._ZN4http3uri6scheme20Scheme2$LT$usize$GT$5parse17h*
  .text._ZN4http3uri7builder7Builder5build17h*
  .text._ZN4http3uri9authority24validate_authority_bytes17h*
  .text._ZN4http3uri9authority4host17h*
  .text._ZN4http3uri9authority9Authority4port17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$4iter17h*
  .text._ZN4http6header4name10HeaderName10from_bytes17h*
  .text._ZN4http6header4name14StandardHeader10from_bytes17h*
  .text._ZN4http6header4name9parse_hdr17h*
  .text._ZN4http6header5value11HeaderValue11from_shared17h*
  .text._ZN4http6header5value11HeaderValue16try_from_generic17h*
  .text._ZN4http6header5value11HeaderValue6to_str17h*
  .text._ZN4http6status10StatusCode16canonical_reason17h*
  .text._ZN4http7request5Parts3new17h*
  .text._ZN4http7request7Builder7version17h*
  .text._ZN4http8response5Parts3new17h*
  .text._ZN52_$LT$Q$u20$as$u20$hashbrown..Equivalent$LT$K$GT$$GT$10equivalent17h*
  .text._ZN53_$LT$http..uri..Uri$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN5bytes5bytes11static_drop17h*
  .text._ZN66_$LT$http..uri..scheme..Scheme$u20$as$u20$core..cmp..PartialEq$GT$2eq17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$hashbrown..raw..RawTable$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN80_$LT$http..header..map..HeaderMap$LT$T$GT$$u20$as$u20$core..default..Default$GT$7default17h*
  .text._ZN83_$LT$http..header..value..HeaderValue$u20$as$u20$core..convert..From$LT$u64$GT$$GT$4from17h*
  .text._ZN91_$LT$http..header..map..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN9hashbrown3map28HashMap$LT$K$C$V$C$S$C$A$GT$6insert17h*
  .text._ZN9hashbrown3raw13RawTableInner13drop_elements17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9hashbrown3raw13RawTableInner17new_uninitialized17h*
  .text.unlikely._ZN9hashbrown3raw21RawTable$LT$T$C$A$GT$14reserve_rehash17h* )
*.httparse.*-cgu.*( .text._ZN8httparse10parse_code17h*
  .text._ZN8httparse12ParserConfig34parse_response_with_uninit_headers17h*
  .text._ZN8httparse12parse_reason17h*
  .text._ZN8httparse25parse_headers_iter_uninit17h*
  .text._ZN8httparse4simd4avx227match_header_value_vectored17h*
  .text._ZN8httparse8Response36parse_with_config_and_uninit_headers17h* )
*.humantime.*-cgu.*( .text._ZN72_$LT$humantime..duration..Unit$u20$as$u20$core..str..traits..FromStr$GT$8from_str17h*
  .text._ZN9humantime8duration11add_current17h*
  .text._ZN9humantime8duration14parse_duration17h*
  .text._ZN9humantime8duration6Parser10parse_unit17h*
  .text._ZN9humantime8duration6Parser16parse_first_char17h* )
*.hyper.*-cgu.*( .text._ZN103_$LT$$RF$http..header..map..HeaderMap$LT$T$GT$$u20$as$u20$core..iter..traits..collect..IntoIterator$GT$9into_iter17h*
  .text._ZN111_$LT$http..header..map..ValueIter$LT$T$GT$$u20$as$u20$core..iter..traits..double_ended..DoubleEndedIterator$GT$9next_back17h*
  .text._ZN135_$LT$core..result..Result$LT$T$C$std..sync..poison..PoisonError$LT$T$GT$$GT$$u20$as$u20$hyper..common..lock..LockResultExt$LT$T$GT$$GT$17panic_if_poisoned17h*
  .text._ZN3std4sync6poison5mutex14Mutex$LT$T$GT$4lock17h*
  .text._ZN4core3ptr118drop_in_place$LT$core..option..Option$LT$core..result..Result$LT$bytes..bytes..Bytes$C$hyper..error..Error$GT$$GT$$GT$17h*
  .text._ZN4core3ptr51drop_in_place$LT$http..header..name..HeaderName$GT$17h*
  .text._ZN4core3ptr52drop_in_place$LT$hyper..proto..h1..conn..Reading$GT$17h*
  .text._ZN4core3ptr68drop_in_place$LT$core..option..Option$LT$bytes..bytes..Bytes$GT$$GT$17h*
  .text._ZN4core3ptr81drop_in_place$LT$core..option..Option$LT$http..header..value..HeaderValue$GT$$GT$17h*
  .text._ZN4core3ptr89drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$hyper..body..chan..State$GT$$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h*
  .text._ZN4core3str4iter22SplitInternal$LT$P$GT$9next_back17h*
  .text._ZN4http10extensions10Extensions3get17h*
  .text._ZN4http6header3map15hash_elem_using17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10try_append17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10try_entry217h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10try_insert17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10value_iter17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$11try_reserve17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$12contains_key17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$15try_reserve_one17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$20try_insert_phase_two17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$5clear17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$5entry17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$6append17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$6insert17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$6remove17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$7get_all17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$7reserve17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$8try_grow17h*
  .text._ZN4http6header3map20VacantEntry$LT$T$GT$10try_insert17h*
  .text._ZN4http6header3map20VacantEntry$LT$T$GT$6insert17h*
  .text._ZN4http6header4name10HeaderName6as_str17h*
  .text._ZN4http6header5value11HeaderValue17from_maybe_shared17h*
  .text._ZN4http6header5value11HeaderValue27from_maybe_shared_unchecked17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$11extend_with17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16into_boxed_slice17h*
  .text._ZN5alloc3vec9from_elem17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$10grow_exact17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$13reserve_exact17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$17try_reserve_exact17h*
  .text._ZN5hyper4body4chan6Sender10poll_ready17h*
  .text._ZN5hyper4body4chan6Sender13try_send_data17h*
  .text._ZN5hyper4body4chan7channel17h*
  .text._ZN5hyper4body4chan8Receiver13take_trailers17h*
  .text._ZN5hyper4body4chan8Receiver9poll_next17h*
  .text._ZN5hyper4body8incoming8Incoming11new_channel17h*
  .text._ZN5hyper5proto2h12io12ReadStrategy6record17h*
  .text._ZN5hyper5proto2h12io39Cursor$LT$alloc..vec..Vec$LT$u8$GT$$GT$5reset17h*
  .text._ZN5hyper5proto2h14conn5State4busy17h*
  .text._ZN5hyper5proto2h14conn5State5close17h*
  .text._ZN5hyper5proto2h14role13write_headers17h*
  .text._ZN5hyper5proto2h14role18set_content_length17h*
  .text._ZN5hyper5proto2h16decode7Decoder3new17h*
  .text._ZN5hyper5proto2h18dispatch15SenderDropGuard3set17h*
  .text._ZN5hyper5proto2h18dispatch15SenderDropGuard4take17h*
  .text._ZN5hyper7headers10is_chunked17h*
  .text._ZN5hyper7headers14connection_has17h*
  .text._ZN5hyper7headers14te_is_trailers17h*
  .text._ZN5hyper7headers20connection_any_close17h*
  .text._ZN5hyper7headers24content_length_parse_all17h*
  .text._ZN5hyper7headers28transfer_encoding_is_chunked17h*
  .text._ZN62_$LT$T$u20$as$u20$alloc..vec..spec_from_elem..SpecFromElem$GT$9from_elem17h*
  .text._ZN67_$LT$hyper..body..chan..Sender$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN67_$LT$hyper..body..incoming..Incoming$u20$as$u20$http_body..Body$GT$10poll_frame17h*
  .text._ZN69_$LT$hyper..body..chan..Receiver$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN70_$LT$hyper..proto..h1..role..FastWrite$u20$as$u20$core..fmt..Write$GT$9write_str17h*
  .text._ZN77_$LT$hyper..proto..h1..io..ReadStrategy$u20$as$u20$core..default..Default$GT$7default17h*
  .text._ZN79_$LT$alloc..boxed..Box$LT$$u5b$T$u5d$$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN85_$LT$hyper..proto..h1..dispatch..SenderDropGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN85_$LT$hyper..proto..h1..role..Client$u20$as$u20$hyper..proto..h1..Http1Transaction$GT$5parse17h*
  .text._ZN85_$LT$hyper..proto..h1..role..Client$u20$as$u20$hyper..proto..h1..Http1Transaction$GT$6encode17h*
  .text._ZN90_$LT$core..str..iter..Split$LT$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN96_$LT$http..header..map..ValueIter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h* )
*.hyper_rustls.*-cgu.*( .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.hyper_util.*-cgu.*( .text._ZN103_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN10hyper_util6client19strip_ipv6_brackets17h*
  .text._ZN10hyper_util6client6legacy6client11origin_form17h*
  .text._ZN10hyper_util6client6legacy6client13domain_as_uri17h*
  .text._ZN10hyper_util6client6legacy6client14extract_domain17h*
  .text._ZN10hyper_util6client6legacy6client20get_non_default_port17h*
  .text._ZN10hyper_util6client6legacy7connect10PoisonPill8poisoned17h*
  .text._ZN10hyper_util6client6legacy7connect3dns11SocketAddrs19split_by_preference17h*
  .text._ZN10hyper_util6client6legacy7connect3dns11SocketAddrs9try_parse17h*
  .text._ZN10hyper_util6client6legacy7connect4http112_$LT$impl$u20$hyper_util..client..legacy..connect..Connection$u20$for$u20$tokio..net..tcp..stream..TcpStream$GT$9connected17h*
  .text._ZN10hyper_util6client6legacy7connect4http13ConnectingTcp3new17h*
  .text._ZN10hyper_util6client6legacy7connect4http13get_host_port17h*
  .text._ZN10hyper_util6client6legacy7connect4http19ConnectingTcpRemote3new17h*
  .text._ZN10hyper_util6client6legacy7connect4http7connect17h*
  .text._ZN10hyper_util6client6legacy7connect5Extra3set17h*
  .text._ZN10hyper_util6client6legacy7connect9Connected3new17h*
  .text._ZN10hyper_util6client6legacy7connect9Connected5extra17h*
  .text._ZN127_$LT$hyper_util..client..legacy..connect..ExtraEnvelope$LT$T$GT$$u20$as$u20$hyper_util..client..legacy..connect..ExtraInner$GT$3set17h*
  .text._ZN4core3ptr204drop_in_place$LT$$LP$core..result..Result$LT$core..net..socket_addr..SocketAddr$C$std..io..error..Error$GT$$C$core..result..Result$LT$core..net..socket_addr..SocketAddr$C$std..io..error..Error$GT$$RP$$GT$17h*
  .text._ZN4core3ptr35drop_in_place$LT$http..uri..Uri$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$http..uri..scheme..Scheme$GT$17h*
  .text._ZN4core3ptr78drop_in_place$LT$core..option..Option$LT$http..uri..path..PathAndQuery$GT$$GT$17h*
  .text._ZN4core3ptr80drop_in_place$LT$core..option..Option$LT$http..uri..authority..Authority$GT$$GT$17h*
  .text._ZN4core4iter6traits8iterator8Iterator9partition17h*
  .text._ZN4http10extensions10Extensions6insert17h*
  .text._ZN4http3uri7builder7Builder3map17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN71_$LT$alloc..borrow..Cow$LT$B$GT$$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$hyper_util..client..legacy..client..ResponseFuture$u20$as$u20$core..future..future..Future$GT$4poll17h* )
*.icu_normalizer.*-cgu.*( .text._ZN14icu_normalizer5uts4611Uts46Mapper3new17h*
  .text._ZN4core3ptr25swap_nonoverlapping_bytes26swap_nonoverlapping_chunks17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$10deallocate17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$14grow_amortized17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$15try_allocate_in17h*
  .text.unlikely._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$11finish_grow17h*
  .text.unlikely._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$7reserve21do_reserve_and_handle17h* )
*.idna.*-cgu.*( .text._ZN4idna24domain_to_ascii_from_cow17h*
  .text._ZN4idna5uts465Uts4617process_innermost17h*
  .text._ZN4idna5uts465Uts4617to_ascii_from_cow17h*
  .text._ZN4idna5uts465Uts463new17h*
  .text._ZN4idna5uts465Uts467process17h*
  .text._ZN71_$LT$alloc..borrow..Cow$LT$B$GT$$u20$as$u20$core..ops..deref..Deref$GT$5deref17h* )
*.idna_adapter.*-cgu.*( .text._ZN14icu_properties14code_point_map25CodePointMapData$LT$T$GT$3new17h* )
*.ignore.*-cgu.*( .text._ZN4core5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$12strip_prefix17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.itoa.*-cgu.*( .text._ZN38_$LT$u16$u20$as$u20$itoa..Unsigned$GT$3fmt17h*
  .text._ZN38_$LT$u32$u20$as$u20$itoa..Unsigned$GT$3fmt17h*
  .text._ZN38_$LT$u64$u20$as$u20$itoa..Unsigned$GT$3fmt17h*
  .text._ZN4itoa19slice_buffer_to_str17h* )
*.jiff.*-cgu.*( .text._ZN102_$LT$jiff..tz..offset..OffsetArithmetic$u20$as$u20$core..convert..From$LT$core..time..Duration$GT$$GT$4from17h*
  .text._ZN108_$LT$jiff..fmt..strtime..BrokenDownTime$u20$as$u20$core..convert..From$LT$jiff..timestamp..Timestamp$GT$$GT$4from17h*
  .text._ZN4core3ptr77drop_in_place$LT$core..option..Option$LT$jiff..tz..timezone..TimeZone$GT$$GT$17h*
  .text._ZN4jiff2tz6offset6Offset11to_datetime17h*
  .text._ZN4jiff3fmt5Write10as_mut_vec17h*
  .text._ZN4jiff3fmt6buffer14BorrowedBuffer11with_writer17h*
  .text._ZN4jiff3fmt6buffer14BorrowedBuffer14write_fraction17h*
  .text._ZN4jiff3fmt6buffer14BorrowedBuffer14write_int_pad217h*
  .text._ZN4jiff3fmt6buffer14BorrowedBuffer14write_int_pad417h*
  .text._ZN4jiff3fmt6buffer14BorrowedBuffer16write_ascii_char17h*
  .text._ZN4jiff3fmt6buffer14BorrowedWriter14write_int_pad217h*
  .text._ZN4jiff3fmt6buffer14BorrowedWriter14write_int_pad417h*
  .text._ZN4jiff3fmt6buffer14BorrowedWriter16write_ascii_char17h*
  .text._ZN4jiff3fmt7strtime14BrokenDownTime18format_with_config17h*
  .text._ZN4jiff3fmt7strtime7printer47_$LT$impl$u20$jiff..fmt..strtime..Extension$GT$9write_int17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter10format_one17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter12fmt_day_zero17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter6format17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter8bump_fmt17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter8fmt_year17h*
  .text._ZN4jiff3fmt7strtime7printer9Formatter9fmt_month17h*
  .text._ZN4jiff3fmt8temporal14DateTimeParser10parse_date17h*
  .text._ZN4jiff3fmt8temporal15DateTimePrinter15print_timestamp17h*
  .text._ZN4jiff3fmt8temporal15DateTimePrinter3new17h*
  .text._ZN4jiff3fmt8temporal6parser14DateTimeParser10parse_year17h*
  .text._ZN4jiff3fmt8temporal6parser14DateTimeParser11parse_month17h*
  .text._ZN4jiff3fmt8temporal6parser14DateTimeParser20parse_date_separator17h*
  .text._ZN4jiff3fmt8temporal6parser14DateTimeParser23parse_temporal_datetime17h*
  .text._ZN4jiff3fmt8temporal6parser14DateTimeParser9parse_day17h*
  .text._ZN4jiff3fmt8temporal7printer15DateTimePrinter14print_date_buf17h*
  .text._ZN4jiff3fmt8temporal7printer15DateTimePrinter14print_time_buf17h*
  .text._ZN4jiff3fmt8temporal7printer15DateTimePrinter18print_datetime_buf17h*
  .text._ZN4jiff3fmt8temporal7printer15DateTimePrinter19print_timestamp_buf17h*
  .text._ZN4jiff4util5parse4bi6417h*
  .text._ZN4jiff8duration8Duration11checked_neg17h*
  .text._ZN4jiff8duration8Duration9to_signed17h*
  .text._ZN4jiff9timestamp9Timestamp3now17h*
  .text._ZN66_$LT$jiff..fmt..strtime..Display$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN68_$LT$jiff..fmt..StdFmtWrite$LT$W$GT$$u20$as$u20$jiff..fmt..Write$GT$9write_str17h*
  .text._ZN70_$LT$jiff..civil..date..Date$u20$as$u20$core..str..traits..FromStr$GT$8from_str17h*
  .text._ZN92_$LT$core..result..Result$LT$T$C$E$GT$$u20$as$u20$jiff..error..ErrorContext$LT$T$C$E$GT$$GT$7context17h* )
*.jsonschema.*-cgu.*( .text._ZN101_$LT$indexmap..map..iter..IntoIter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN142_$LT$alloc..vec..Vec$LT$T$C$A1$GT$$u20$as$u20$alloc..vec..spec_extend..SpecExtend$LT$T$C$alloc..vec..into_iter..IntoIter$LT$T$C$A2$GT$$GT$$GT$11spec_extend17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$11starts_with17h*
  .text._ZN67_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$7reserve17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$7reserve17h* )
*.jsonschema_graph.*-cgu.*( .text._ZN4core6option19Option$LT$$RF$T$GT$6cloned17h* )
*.libc.*-cgu.*( .text._ZN102_$LT$libc..new..linux_uapi..linux..mmc..ioctl..mmc_ioc_multi_cmd$u20$as$u20$core..default..Default$GT$7default17h* )
*.memchr.*-cgu.*( .text._ZN56_$LT$$BP$const$u20$T$u20$as$u20$memchr..ext..Pointer$GT$8distance17h*
  .text._ZN6memchr4arch6x86_644avx26memchr3One13find_raw_avx217h*
  .text._ZN6memchr4arch6x86_644avx26memchr3One8find_raw17h*
  .text._ZN6memchr4arch6x86_644avx26memchr3Two13find_raw_avx217h*
  .text._ZN6memchr4arch6x86_644avx26memchr3Two8find_raw17h*
  .text._ZN6memchr4arch6x86_646memchr10memchr_raw6detect17h*
  .text._ZN6memchr4arch6x86_646memchr10memchr_raw9find_avx217h*
  .text._ZN6memchr4arch6x86_646memchr11memchr2_raw6detect17h*
  .text._ZN6memchr4arch6x86_646memchr11memchr2_raw9find_avx217h*
  .text._ZN6memchr4arch6x86_646memchr9count_raw6detect17h*
  .text._ZN6memchr4arch6x86_646memchr9count_raw9find_avx217h* )
*.miniz_oxide.*-cgu.*( .text._RINvNt*4core5slice20copy_from_slice_implhE*11miniz_oxide )
*.mio.*-cgu.*( .text._ZN3mio3net3tcp6stream9TcpStream10local_addr17h*
  .text._ZN3mio3net3tcp6stream9TcpStream10take_error17h*
  .text._ZN3mio3net3tcp6stream9TcpStream11set_nodelay17h*
  .text._ZN3mio3net3tcp6stream9TcpStream8shutdown17h*
  .text._ZN3mio3net3tcp6stream9TcpStream9peer_addr17h*
  .text._ZN3mio3sys4unix5waker5Waker3new17h*
  .text._ZN3mio3sys4unix8selector8Selector10deregister17h*
  .text._ZN3mio3sys4unix8selector8Selector3new17h*
  .text._ZN3mio3sys4unix8selector8Selector6select17h*
  .text._ZN3mio3sys4unix8selector8Selector8register17h*
  .text._ZN3mio4poll4Poll3new17h*
  .text._ZN3mio4poll4Poll4poll17h*
  .text._ZN3mio4poll8Registry9try_clone17h*
  .text._ZN3mio5event5event5Event11is_readable17h*
  .text._ZN3mio5event5event5Event11is_writable17h*
  .text._ZN3mio5event5event5Event14is_read_closed17h*
  .text._ZN3mio5event5event5Event15is_write_closed17h*
  .text._ZN3mio5event5event5Event5token17h*
  .text._ZN3mio5event5event5Event8is_error17h*
  .text._ZN3mio5event6events6Events13with_capacity17h*
  .text._ZN3mio5waker5Waker3new17h*
  .text._ZN3mio8interest8Interest3add17h*
  .text._ZN70_$LT$$RF$mio..net..tcp..stream..TcpStream$u20$as$u20$std..io..Read$GT$4read17h*
  .text._ZN71_$LT$$RF$mio..net..tcp..stream..TcpStream$u20$as$u20$std..io..Write$GT$14write_vectored17h*
  .text._ZN79_$LT$mio..net..tcp..stream..TcpStream$u20$as$u20$mio..event..source..Source$GT$10deregister17h*
  .text._ZN79_$LT$mio..net..tcp..stream..TcpStream$u20$as$u20$mio..event..source..Source$GT$8register17h*
  .text._ZN80_$LT$mio..net..tcp..stream..TcpStream$u20$as$u20$std..os..fd..raw..FromRawFd$GT$11from_raw_fd17h*
  .text._ZN83_$LT$mio..event..events..Iter$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h* )
*.mosaic.*-cgu.*( .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str.llvm.10592939706415160609
  .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str.llvm.4054616408573936251
  .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str.llvm.868292185175734928
  .text._RNvXsq_Nt*5alloc6stringNt*6StringNtNt*4core3fmt7Display3fmt
  .text._RNvXsq_Nt*5alloc6stringNt*6StringNtNt*4core3fmt7Display3fmt.llvm.8663015125264363054
  .text._RNvXsq_Nt*5alloc6stringNt*6StringNtNt*4core3fmt7Display3fmt.llvm.868292185175734928
  .text._RNvXsq_Nt*5alloc6stringNt*6StringNtNt*4core3fmt7Display3fmt.llvm.9069540048524503768
  .text._RNvXsv_NtNt*4core3str7patternNt*11StrSearcherNt*8Searcher10next_match
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN103_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN104_$LT$core..iter..adapters..cloned..Cloned$LT$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN106_$LT$core..iter..adapters..GenericShunt$LT$I$C$R$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN108_$LT$alloc..collections..btree..map..Iter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN108_$LT$mosaic..settings..tables..Headers$u20$as$u20$core..convert..TryFrom$LT$serde_json..value..Value$GT$$GT$8try_from17h*
  .text._ZN10serde_core2de5impls87_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..option..Option$LT$T$GT$$GT$11deserialize17h*
  .text._ZN10serde_core2de5impls91_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..result..Result$LT$T$C$E$GT$$GT$11deserialize17h*
  .text._ZN10serde_core2de9MapAccess10next_value17h*
  .text._ZN10serde_core3ser12SerializeMap15serialize_entry17h*
  .text._ZN10serde_core3ser5impls62_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$$RF$T$GT$9serialize17h*
  .text._ZN10serde_core3ser5impls90_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$core..result..Result$LT$T$C$E$GT$$GT$9serialize17h*
  .text._ZN10serde_json2de10from_slice17h*
  .text._ZN10serde_json2de8from_str17h*
  .text._ZN113_$LT$alloc..collections..btree..map..ValuesMut$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN118_$LT$$u5b$core..mem..maybe_uninit..MaybeUninit$LT$T$GT$$u5d$$u20$as$u20$core..array..iter..iter_inner..PartialDrop$GT$12partial_drop17h*
  .text._ZN121_$LT$clap_builder..parser..matches..arg_matches..ValuesRef$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN123_$LT$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$u20$as$u20$core..iter..traits..collect..FromIterator$LT$$LP$K$C$V$RP$$GT$$GT$9from_iter17h*
  .text._ZN129_$LT$$u5b$core..mem..maybe_uninit..MaybeUninit$LT$T$GT$$u3b$$u20$N$u5d$$u20$as$u20$core..array..iter..iter_inner..PartialDrop$GT$12partial_drop17h*
  .text._ZN12clap_builder6parser5error12MatchesError6unwrap17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches11try_get_one17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches12try_get_many17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches7get_one17h*
  .text._ZN12clap_builder6parser7matches11arg_matches10ArgMatches8get_many17h*
  .text._ZN12clap_builder6parser7matches11arg_matches49unwrap_downcast_ref$u7b$$u7b$reify.shim$u7d$$u7d$17h*
  .text._ZN12clap_builder7builder3arg3Arg14overrides_with17h*
  .text._ZN12clap_builder7builder7command7Command20try_get_matches_from17h*
  .text._ZN12clap_builder7builder7command7Command4args17h*
  .text._ZN136_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..collect..FromIterator$LT$$LP$K$C$V$RP$$GT$$GT$9from_iter17h*
  .text._ZN137_$LT$alloc..collections..btree..dedup_sorted_iter..DedupSortedIter$LT$K$C$V$C$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN142_$LT$alloc..vec..Vec$LT$T$C$A1$GT$$u20$as$u20$alloc..vec..spec_extend..SpecExtend$LT$T$C$alloc..vec..into_iter..IntoIter$LT$T$C$A2$GT$$GT$$GT$11spec_extend17h*
  .text._ZN15mosaic_contract4json4line17h*
  .text._ZN15mosaic_contract4json4name17h*
  .text._ZN15mosaic_contract5tools1_86_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_contract..tools..Tools$GT$9serialize17h*
  .text._ZN15mosaic_contract6redact8Redactor14from_variables17h*
  .text._ZN174_$LT$mosaic..settings.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..settings..Layer$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN181_$LT$mosaic..config..file.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..config..file..File$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN181_$LT$mosaic_contract..tools.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_contract..tools..Tools$GT$..deserialize..__Visitor$u20$as$u20$serde_core..de..Visitor$GT$10visit_enum17h*
  .text._ZN182_$LT$serde_core..de..impls..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$alloc..vec..Vec$LT$T$GT$$GT$..deserialize..VecVisitor$LT$T$GT$$u20$as$u20$serde_core..de..Visitor$GT$9visit_seq17h*
  .text._ZN186_$LT$mosaic_contract..tools.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_contract..tools..Tools$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN189_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Feature$GT$..deserialize..__Visitor$u20$as$u20$serde_core..de..Visitor$GT$10visit_enum17h*
  .text._ZN189_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Network$GT$..deserialize..__Visitor$u20$as$u20$serde_core..de..Visitor$GT$10visit_enum17h*
  .text._ZN194_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Feature$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN194_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Network$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN195_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Manifest$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN195_$LT$mosaic..catalog..manifest.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Provider$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN198_$LT$serde_core..de..impls..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..result..Result$LT$T$C$E$GT$$GT$..deserialize..ResultVisitor$LT$T$C$E$GT$$u20$as$u20$serde_core..de..Visitor$GT$10visit_enum17h*
  .text._ZN251_$LT$$LT$serde_core..de..impls..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..result..Result$LT$T$C$E$GT$$GT$..deserialize..Field$u20$as$u20$serde_core..de..Deserialize$GT$..deserialize..FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN3std2io19default_read_to_end16small_probe_read17h*
  .text._ZN3std2io19default_read_to_end17h*
  .text._ZN3std2io5Write9write_all17h*
  .text._ZN3std2os4unix2fs7FileExt13read_exact_at17h*
  .text._ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN3std3sys9backtrace28__rust_begin_short_backtrace17h*
  .text._ZN3std4path4Path4join17h*
  .text._ZN3std5panic12catch_unwind17h*
  .text._ZN3std7process7Command4envs17h*
  .text._ZN4core3ops8function5impls79_$LT$impl$u20$core..ops..function..FnMut$LT$A$GT$$u20$for$u20$$RF$mut$u20$F$GT$8call_mut17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr106drop_in_place$LT$core..option..Option$LT$$LP$mosaic..resolve..Source$C$mosaic..settings..Layer$RP$$GT$$GT$17h*
  .text._ZN4core3ptr112drop_in_place$LT$core..option..Option$LT$$LP$std..ffi..os_str..OsString$C$std..ffi..os_str..OsString$RP$$GT$$GT$17h*
  .text._ZN4core3ptr114drop_in_place$LT$alloc..collections..btree..map..IntoIter$LT$alloc..string..String$C$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr130drop_in_place$LT$core..result..Result$LT$$LP$$RP$$C$alloc..boxed..Box$LT$dyn$u20$core..any..Any$u2b$core..marker..Send$GT$$GT$$GT$17h*
  .text._ZN4core3ptr132drop_in_place$LT$core..option..Option$LT$core..result..Result$LT$mosaic_os..signals..Interrupter$C$std..io..error..Error$GT$$GT$$GT$17h*
  .text._ZN4core3ptr148drop_in_place$LT$core..result..Result$LT$alloc..vec..Vec$LT$$LP$jiff..civil..date..Date$C$std..path..PathBuf$RP$$GT$$C$std..io..error..Error$GT$$GT$17h*
  .text._ZN4core3ptr201drop_in_place$LT$core..option..Option$LT$$LP$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$C$serde_spanned..spanned..Spanned$LT$toml..de..parser..devalue..DeValue$GT$$RP$$GT$$GT$17h*
  .text._ZN4core3ptr203drop_in_place$LT$core..iter..adapters..filter_map..FilterMap$LT$core..iter..adapters..flatten..Flatten$LT$std..fs..ReadDir$GT$$C$mosaic..store..records..Records..days..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr37drop_in_place$LT$mosaic..run..Run$GT$17h*
  .text._ZN4core3ptr38drop_in_place$LT$std..fs..DirEntry$GT$17h*
  .text._ZN4core3ptr39drop_in_place$LT$mosaic..plan..Plan$GT$17h*
  .text._ZN4core3ptr42drop_in_place$LT$std..io..error..Error$GT$17h*
  .text._ZN4core3ptr42drop_in_place$LT$std..process..Command$GT$17h*
  .text._ZN4core3ptr43drop_in_place$LT$mosaic..config..Config$GT$17h*
  .text._ZN4core3ptr43drop_in_place$LT$mosaic..report..Record$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$mosaic..report..Address$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$mosaic..resolve..Choice$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$mosaic..resolve..Layers$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$mosaic..resolve..Source$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$mosaic..settings..Layer$GT$17h*
  .text._ZN4core3ptr45drop_in_place$LT$mosaic..catalog..Adapter$GT$17h*
  .text._ZN4core3ptr45drop_in_place$LT$mosaic..request..Sources$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$mosaic..process..Listener$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$mosaic..resolve..Resolved$GT$17h*
  .text._ZN4core3ptr47drop_in_place$LT$mosaic..plan..route..Route$GT$17h*
  .text._ZN4core3ptr49drop_in_place$LT$$u5b$std..path..PathBuf$u5d$$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr53drop_in_place$LT$mosaic..output..console..Console$GT$17h*
  .text._ZN4core3ptr53drop_in_place$LT$mosaic..output..events..EventLog$GT$17h*
  .text._ZN4core3ptr53drop_in_place$LT$mosaic..output..events..OwnEvent$GT$17h*
  .text._ZN4core3ptr54drop_in_place$LT$mosaic..process..scratch..Scratch$GT$17h*
  .text._ZN4core3ptr60drop_in_place$LT$clap_builder..builder..command..Command$GT$17h*
  .text._ZN4core3ptr65drop_in_place$LT$core..option..Option$LT$mosaic..task..Id$GT$$GT$17h*
  .text._ZN4core3ptr67drop_in_place$LT$core..option..Option$LT$std..path..PathBuf$GT$$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$mosaic..report..Error$GT$$GT$17h*
  .text._ZN4core3ptr75drop_in_place$LT$clap_builder..parser..matches..arg_matches..ArgMatches$GT$17h*
  .text._ZN4core3ptr78drop_in_place$LT$$LP$mosaic..resolve..Source$C$mosaic..settings..Layer$RP$$GT$17h*
  .text._ZN4core3ptr80drop_in_place$LT$core..option..Option$LT$clap_builder..builder..str..Str$GT$$GT$17h*
  .text._ZN4core3ptr80drop_in_place$LT$core..option..Option$LT$mosaic..store..records..Records$GT$$GT$17h*
  .text._ZN4core3ptr81drop_in_place$LT$core..option..Option$LT$mosaic..output..console..Spinner$GT$$GT$17h*
  .text._ZN4core3ptr82drop_in_place$LT$core..option..Option$LT$mosaic_contract..failure..Failure$GT$$GT$17h*
  .text._ZN4core3ptr84drop_in_place$LT$$LP$std..ffi..os_str..OsString$C$std..ffi..os_str..OsString$RP$$GT$17h*
  .text._ZN4core3ptr84drop_in_place$LT$core..option..Option$LT$mosaic_contract..endpoint..Endpoint$GT$$GT$17h*
  .text._ZN4core3ptr86drop_in_place$LT$core..option..Option$LT$mosaic..store..sessions..Conversation$GT$$GT$17h*
  .text._ZN4core3ptr90drop_in_place$LT$core..option..Option$LT$alloc..vec..Vec$LT$std..path..PathBuf$GT$$GT$$GT$17h*
  .text._ZN4core3ptr93drop_in_place$LT$core..option..Option$LT$alloc..vec..Vec$LT$alloc..string..String$GT$$GT$$GT$17h*
  .text._ZN4core3ptr93drop_in_place$LT$core..result..Result$LT$$LP$$RP$$C$mosaic_contract..failure..Failure$GT$$GT$17h*
  .text._ZN4core3ptr97drop_in_place$LT$core..option..Option$LT$clap_builder..builder..value_parser..ValueParser$GT$$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$11starts_with17h*
  .text._ZN4core3str7pattern14TwoWaySearcher4next17h*
  .text._ZN4core4iter6traits8iterator8Iterator5eq_by17h*
  .text._ZN4core4iter8adapters11try_process17h*
  .text._ZN4core5slice4sort6shared9smallsort11insert_tail17h*
  .text._ZN4core6option19Option$LT$$RF$T$GT$6cloned17h*
  .text._ZN4core6result19Result$LT$T$C$E$GT$8and_then17h*
  .text._ZN5alloc11collections5btree3map25BTreeMap$LT$K$C$V$C$A$GT$3get17h*
  .text._ZN5alloc11collections5btree3map25BTreeMap$LT$K$C$V$C$A$GT$5entry17h*
  .text._ZN5alloc11collections5btree3map25BTreeMap$LT$K$C$V$C$A$GT$6insert17h*
  .text._ZN5alloc11collections5btree3map25IntoIter$LT$K$C$V$C$A$GT$10dying_next17h*
  .text._ZN5alloc11collections5btree3map5entry22Entry$LT$K$C$V$C$A$GT$14or_insert_with17h*
  .text._ZN5alloc11collections5btree3map5entry28VacantEntry$LT$K$C$V$C$A$GT$12insert_entry17h*
  .text._ZN5alloc11collections5btree4node119NodeRef$LT$alloc..collections..btree..node..marker..Mut$C$K$C$V$C$alloc..collections..btree..node..marker..Internal$GT$4push17h*
  .text._ZN5alloc11collections5btree4node121NodeRef$LT$alloc..collections..btree..node..marker..Owned$C$K$C$V$C$alloc..collections..btree..node..marker..Internal$GT$12new_internal17h*
  .text._ZN5alloc11collections5btree4node210Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Mut$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$10insert_fit17h*
  .text._ZN5alloc11collections5btree4node210Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Mut$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$16insert_recursing17h*
  .text._ZN5alloc11collections5btree4node214Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Mut$C$K$C$V$C$alloc..collections..btree..node..marker..Internal$GT$$C$alloc..collections..btree..node..marker..Edge$GT$10insert_fit17h*
  .text._ZN5alloc11collections5btree6append178_$LT$impl$u20$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Owned$C$K$C$V$C$alloc..collections..btree..node..marker..LeafOrInternal$GT$$GT$9bulk_push17h*
  .text._ZN5alloc11collections5btree6search142_$LT$impl$u20$alloc..collections..btree..node..NodeRef$LT$BorrowType$C$K$C$V$C$alloc..collections..btree..node..marker..LeafOrInternal$GT$$GT$11search_tree17h*
  .text._ZN5alloc11collections5btree8navigate263_$LT$impl$u20$alloc..collections..btree..node..Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Dying$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$$GT$16deallocating_end17h*
  .text._ZN5alloc11collections5btree8navigate263_$LT$impl$u20$alloc..collections..btree..node..Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Dying$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$$GT$17deallocating_next17h*
  .text._ZN5alloc11collections5btree8navigate39LazyLeafRange$LT$BorrowType$C$K$C$V$GT$10init_front17h*
  .text._ZN5alloc3str21_$LT$impl$u20$str$GT$7replace17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$6retain17h*
  .text._ZN5alloc3vec16in_place_collect18from_iter_in_place17h*
  .text._ZN5alloc3vec9into_iter21IntoIter$LT$T$C$A$GT$32forget_allocation_drop_remaining17h*
  .text._ZN5alloc5boxed16Box$LT$T$C$A$GT$13new_uninit_in17h*
  .text._ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$11sort_by_key28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$6concat17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN62_$LT$mosaic..settings..Layer$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN65_$LT$jiff..timestamp..Timestamp$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN65_$LT$mosaic..settings..Settings$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN67_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN68_$LT$alloc..sync..Arc$LT$T$GT$$u20$as$u20$core..default..Default$GT$7default17h*
  .text._ZN6mosaic3cli5parse17h*
  .text._ZN6mosaic3cli6choice17h*
  .text._ZN6mosaic3cli7grammar4path17h*
  .text._ZN6mosaic3cli7grammar6switch17h*
  .text._ZN6mosaic3cli7grammar7profile17h*
  .text._ZN6mosaic3cli7grammar7setting17h*
  .text._ZN6mosaic3cli7grammar9run_flags17h*
  .text._ZN6mosaic3run3Run5begin17h*
  .text._ZN6mosaic3run3Run6record17h*
  .text._ZN6mosaic3run3Run8conclude17h*
  .text._ZN6mosaic4flow34_$LT$impl$u20$mosaic..run..Run$GT$12read_request17h*
  .text._ZN6mosaic4flow34_$LT$impl$u20$mosaic..run..Run$GT$4plan17h*
  .text._ZN6mosaic4flow34_$LT$impl$u20$mosaic..run..Run$GT$5adopt17h*
  .text._ZN6mosaic4flow34_$LT$impl$u20$mosaic..run..Run$GT$7resolve17h*
  .text._ZN6mosaic4main17h*
  .text._ZN6mosaic4plan10capability14check_required17h*
  .text._ZN6mosaic4plan10capability5check17h*
  .text._ZN6mosaic4plan11environment12check_passed17h*
  .text._ZN6mosaic4plan11environment16is_variable_name17h*
  .text._ZN6mosaic4plan11environment5build17h*
  .text._ZN6mosaic4plan11environment6Places3new17h*
  .text._ZN6mosaic4plan11environment7is_ours17h*
  .text._ZN6mosaic4plan11environment9is_passed17h*
  .text._ZN6mosaic4plan4Plan11tokens_left17h*
  .text._ZN6mosaic4plan4Plan12announcement17h*
  .text._ZN6mosaic4plan4Plan14add_secrets_to17h*
  .text._ZN6mosaic4plan4Plan3new17h*
  .text._ZN6mosaic4plan4Plan5admit17h*
  .text._ZN6mosaic4plan4Plan7checked17h*
  .text._ZN6mosaic4plan4Plan8assemble17h*
  .text._ZN6mosaic4plan5route3Leg3new17h*
  .text._ZN6mosaic4plan5route5Route3new17h*
  .text._ZN6mosaic4plan6access1_90_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic..plan..access..Confinement$GT$9serialize17h*
  .text._ZN6mosaic4plan6access4real17h*
  .text._ZN6mosaic4plan6access6Access6decide17h*
  .text._ZN6mosaic4plan6prompt8assemble17h*
  .text._ZN6mosaic4plan7backend7Backend6choose17h*
  .text._ZN6mosaic4plan7command1_87_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic..plan..command..Command$GT$9serialize17h*
  .text._ZN6mosaic5input13path_variable17h*
  .text._ZN6mosaic5input16descriptor_named17h*
  .text._ZN6mosaic5input4open17h*
  .text._ZN6mosaic5input4read17h*
  .text._ZN6mosaic5input6anchor17h*
  .text._ZN6mosaic5input6strict19from_versioned_toml17h*
  .text._ZN6mosaic5input8absolute17h*
  .text._ZN6mosaic5input8encoding8Encoding6decode17h*
  .text._ZN6mosaic5input8encoding8Encoding9marked_in17h*
  .text._ZN6mosaic5input8variable17h*
  .text._ZN6mosaic5input9read_file17h*
  .text._ZN6mosaic5input9read_some17h*
  .text._ZN6mosaic5store11make_folder17h*
  .text._ZN6mosaic5store7records1_85_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic..store..records..Line$GT$9serialize17h*
  .text._ZN6mosaic5store7records7Records2of17h*
  .text._ZN6mosaic5store7records7Records4days17h*
  .text._ZN6mosaic5store7records7Records6append17h*
  .text._ZN6mosaic5watch5Watch4poll17h*
  .text._ZN6mosaic5watch5Watch5check17h*
  .text._ZN6mosaic5watch5Watch5start17h*
  .text._ZN6mosaic5watch5Watch9write_all17h*
  .text._ZN6mosaic6config4file4File5check17h*
  .text._ZN6mosaic6config4file4File6anchor17h*
  .text._ZN6mosaic6config5named17h*
  .text._ZN6mosaic6config5names18check_adapter_name17h*
  .text._ZN6mosaic6config6Config2of17h*
  .text._ZN6mosaic6config6Config4load17h*
  .text._ZN6mosaic6config6Config5parse17h*
  .text._ZN6mosaic6config6Config6allows17h*
  .text._ZN6mosaic6config7folders11user_folder17h*
  .text._ZN6mosaic6config7folders7Folders2of17h*
  .text._ZN6mosaic6config7folders7Folders2of28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN6mosaic6config9user_file17h*
  .text._ZN6mosaic6output6events8EventLog4emit17h*
  .text._ZN6mosaic6output6events8EventLog7forward17h*
  .text._ZN6mosaic6output6fields6Fields3get17h*
  .text._ZN6mosaic6output6stdout6Stdout10write_json17h*
  .text._ZN6mosaic6output6stdout6Stdout13write_trusted17h*
  .text._ZN6mosaic6output6stdout6Stdout5write17h*
  .text._ZN6mosaic6output6stdout6Stdout8end_line17h*
  .text._ZN6mosaic6output7console4send17h*
  .text._ZN6mosaic6output7console7Console12stop_spinner17h*
  .text._ZN6mosaic6output7console7Console13start_spinner17h*
  .text._ZN6mosaic6output7console7Console5relay17h*
  .text._ZN6mosaic6output7console7Console5write17h*
  .text._ZN6mosaic6report1_79_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic..report..Record$GT$9serialize17h*
  .text._ZN6mosaic6report1_79_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic..report..Report$GT$9serialize17h*
  .text._ZN6mosaic6report6Record8describe17h*
  .text._ZN6mosaic6report6Report22refuse_other_than_text17h*
  .text._ZN6mosaic6report6Report5begin17h*
  .text._ZN6mosaic7catalog10executable13is_executable17h*
  .text._ZN6mosaic7catalog10executable5check17h*
  .text._ZN6mosaic7catalog10own_folder17h*
  .text._ZN6mosaic7catalog12find_allowed17h*
  .text._ZN6mosaic7catalog4find17h*
  .text._ZN6mosaic7catalog7drop_in17h*
  .text._ZN6mosaic7catalog8manifest1_93_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic..catalog..manifest..Manifest$GT$11deserialize17h*
  .text._ZN6mosaic7catalog8manifest8Manifest5parse17h*
  .text._ZN6mosaic7process11diagnostics11Diagnostics4push17h*
  .text._ZN6mosaic7process11diagnostics11Diagnostics4take17h*
  .text._ZN6mosaic7process11diagnostics11Diagnostics6finish17h*
  .text._ZN6mosaic7process3run17h*
  .text._ZN6mosaic7process6keeper4keep17h*
  .text._ZN6mosaic7process6keeper4pipe17h*
  .text._ZN6mosaic7process6keeper5start17h*
  .text._ZN6mosaic7process6keeper7Started6finish17h*
  .text._ZN6mosaic7process6timers6Timers5check17h*
  .text._ZN6mosaic7process6timers6Timers5start17h*
  .text._ZN6mosaic7process6timers6Timers8earliest17h*
  .text._ZN6mosaic7process7scratch12Placeholders6create17h*
  .text._ZN6mosaic7process7scratch15scratch_parents17h*
  .text._ZN6mosaic7process7scratch7Scratch10candidates17h*
  .text._ZN6mosaic7process7scratch7Scratch6create17h*
  .text._ZN6mosaic7process7verdict5judge17h*
  .text._ZN6mosaic7process8Listener4read17h*
  .text._ZN6mosaic7process8incoming8Incoming4push17h*
  .text._ZN6mosaic7process8incoming8Incoming9take_line17h*
  .text._ZN6mosaic7request19refuse_unread_stdin17h*
  .text._ZN6mosaic7request7Sources15names_a_request17h*
  .text._ZN6mosaic7request7Sources4read17h*
  .text._ZN6mosaic7resolve21timeout_before_config17h*
  .text._ZN6mosaic7resolve6Layers6gather17h*
  .text._ZN6mosaic7resolve6Layers7adapter17h*
  .text._ZN6mosaic7resolve6Layers7resolve17h*
  .text._ZN6mosaic8attempts6answer17h*
  .text._ZN6mosaic8attempts6single7attempt17h*
  .text._ZN6mosaic8attempts8Attempts6follow17h*
  .text._ZN6mosaic8commands3run3run17h*
  .text._ZN6mosaic8commands3run7deliver17h*
  .text._ZN6mosaic8commands8dispatch17h*
  .text._ZN6mosaic8settings5Layer5merge17h*
  .text._ZN6mosaic8settings5Layer5slots17h*
  .text._ZN6mosaic8settings5Layer6anchor17h*
  .text._ZN6mosaic8settings5Layer6settle17h*
  .text._ZN6mosaic8settings6tables6object17h*
  .text._ZN6mosaic8settings6values5Value5merge17h*
  .text._ZN6mosaic8settings7declare5merge17h*
  .text._ZN6mosaic8settings7declare6is_key17h*
  .text._ZN6mosaic8settings7declare8Declared4flag17h*
  .text._ZN6mosaic8settings7declare8Declared8variable17h*
  .text._ZN6mosaic8settings8Settings5shown17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN70_$LT$std..path..PathBuf$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN73_$LT$alloc..string..String$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN75_$LT$mosaic..process..scratch..Scratch$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$mosaic..settings..values..Span$u20$as$u20$core..str..traits..FromStr$GT$8from_str17h*
  .text._ZN79_$LT$alloc..vec..drain..Drain$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$std..ffi..os_str..OsString$u20$as$u20$core..convert..From$LT$$RF$T$GT$$GT$4from17h*
  .text._ZN80_$LT$mosaic..process..scratch..Placeholders$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN81_$LT$core..option..Option$LT$T$GT$$u20$as$u20$mosaic..settings..declare..Slot$GT$14set_from_flags17h*
  .text._ZN81_$LT$core..option..Option$LT$T$GT$$u20$as$u20$mosaic..settings..declare..Slot$GT$17set_from_variable17h*
  .text._ZN81_$LT$mosaic_contract..tools..Tools$u20$as$u20$mosaic..settings..values..Value$GT$4show17h*
  .text._ZN83_$LT$mosaic..settings..values..Bytes$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN83_$LT$mosaic..settings..values..Bytes$u20$as$u20$mosaic..settings..values..Value$GT$4show17h*
  .text._ZN83_$LT$mosaic..settings..values..Count$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN85_$LT$mosaic..settings..tables..Headers$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN85_$LT$mosaic..settings..values..Sandbox$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN85_$LT$serde_json..de..VariantAccess$LT$R$GT$$u20$as$u20$serde_core..de..EnumAccess$GT$12variant_seed17h*
  .text._ZN85_$LT$toml..de..deserializer..Deserializer$u20$as$u20$serde_core..de..Deserializer$GT$18deserialize_struct17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$serde_json..ser..Compound$LT$W$C$F$GT$$u20$as$u20$serde_core..ser..SerializeMap$GT$3end17h*
  .text._ZN91_$LT$toml..de..deserializer..array..ArraySeqAccess$u20$as$u20$serde_core..de..SeqAccess$GT$17next_element_seed17h*
  .text._ZN91_$LT$toml..de..deserializer..table..TableMapAccess$u20$as$u20$serde_core..de..MapAccess$GT$15next_value_seed17h*
  .text._ZN93_$LT$alloc..vec..Vec$LT$std..path..PathBuf$GT$$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN96_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone13clone_subtree17h*
  .text._ZN96_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN96_$LT$alloc..vec..Vec$LT$alloc..string..String$GT$$u20$as$u20$mosaic..settings..values..Value$GT$13from_variable17h*
  .text._ZN97_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$alloc..vec..spec_extend..SpecExtend$LT$T$C$I$GT$$GT$11spec_extend17h*
  .text._ZN97_$LT$toml..de..deserializer..table..TableDeserializer$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_any17h*
  .text._ZN97_$LT$toml..de..deserializer..value..ValueDeserializer$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_any17h*
  .text._ZN97_$LT$toml..de..deserializer..value..ValueDeserializer$u20$as$u20$serde_core..de..Deserializer$GT$16deserialize_enum17h*
  .text._ZN97_$LT$toml..de..deserializer..value..ValueDeserializer$u20$as$u20$serde_core..de..Deserializer$GT$18deserialize_option17h*
  .text._ZN97_$LT$toml..de..deserializer..value..ValueDeserializer$u20$as$u20$serde_core..de..Deserializer$GT$18deserialize_struct17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_i3217h*
  .text._ZN98_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter..SpecFromIter$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN99_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$alloc..collections..btree..map..IntoIter$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$serde_core..de..value..CowStrDeserializer$LT$E$GT$$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_any17h*
  .text._ZN9mosaic_os6keeper6Keeper4fork17h*
  .text._ZN9mosaic_os7sandbox8Landlock7ruleset17h*
  .text.main )
*.mosaic_adapter.*-cgu.*( .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN104_$LT$core..iter..adapters..cloned..Cloned$LT$I$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN108_$LT$alloc..collections..btree..map..Iter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN10serde_core3ser12SerializeMap15serialize_entry17h*
  .text._ZN10serde_json5value3ser81_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$serde_json..value..Value$GT$9serialize17h*
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN14mosaic_adapter4call4Call16from_environment17h*
  .text._ZN14mosaic_adapter4call4read17h*
  .text._ZN14mosaic_adapter5reply5Reply11write_event17h*
  .text._ZN14mosaic_adapter5reply5Reply12refuse_blank17h*
  .text._ZN14mosaic_adapter5reply5Reply16take_over_stdout17h*
  .text._ZN14mosaic_adapter5reply5Reply4send17h*
  .text._ZN14mosaic_adapter5reply5Reply4text17h*
  .text._ZN14mosaic_adapter5reply5Reply5count17h*
  .text._ZN14mosaic_adapter5reply5Reply6finish17h*
  .text._ZN14mosaic_adapter8settings4path17h*
  .text._ZN14mosaic_adapter8settings4read17h*
  .text._ZN14mosaic_adapter8settings4text17h*
  .text._ZN14mosaic_adapter8settings6parsed17h*
  .text._ZN14mosaic_adapter8settings7headers17h*
  .text._ZN14mosaic_adapter8settings8Settings14required_model17h*
  .text._ZN14mosaic_adapter8settings8Settings16from_environment17h*
  .text._ZN15mosaic_contract5event1_86_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_contract..event..Event$GT$9serialize17h*
  .text._ZN3std4path8absolute17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr91drop_in_place$LT$core..result..Result$LT$alloc..string..String$C$std..env..VarError$GT$$GT$17h*
  .text._ZN4core3str4iter22SplitInternal$LT$P$GT$4next17h*
  .text._ZN4core6option15Option$LT$T$GT$11map_or_else17h*
  .text._ZN4core6option15Option$LT$T$GT$6filter17h*
  .text._ZN4core6result19Result$LT$T$C$E$GT$7map_err17h*
  .text._ZN5alloc11collections5btree3map25IntoIter$LT$K$C$V$C$A$GT$10dying_next17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$14extend_trusted17h*
  .text._ZN67_$LT$$u5b$T$u5d$$u20$as$u20$core..slice..CloneFromSpec$LT$T$GT$$GT$15spec_clone_from17h*
  .text._ZN69_$LT$secrecy..SecretBox$LT$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN73_$LT$indexmap..inner..Core$LT$K$C$V$GT$$u20$as$u20$core..clone..Clone$GT$10clone_from17h*
  .text._ZN75_$LT$$u5b$T$u5d$$u20$as$u20$alloc..slice..SpecCloneIntoVec$LT$T$C$A$GT$$GT$10clone_into17h*
  .text._ZN76_$LT$hashbrown..raw..RawTable$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$10clone_from17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN99_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$alloc..collections..btree..map..IntoIter$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.mosaic_adapter_ollama.*-cgu.*( .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN10serde_core2de5impls87_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..option..Option$LT$T$GT$$GT$11deserialize17h*
  .text._ZN10serde_core3ser12SerializeMap15serialize_entry17h*
  .text._ZN10serde_json2de8from_str17h*
  .text._ZN117_$LT$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$u20$as$u20$core..iter..traits..collect..Extend$LT$$LP$K$C$V$RP$$GT$$GT$6extend17h*
  .text._ZN11mosaic_chat4turn13Turn$LT$W$GT$4hear17h*
  .text._ZN11mosaic_chat4turn13Turn$LT$W$GT$8remember17h*
  .text._ZN11mosaic_chat4turn3ask17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$3new17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$4feed17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$6finish17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$9into_rest17h*
  .text._ZN11mosaic_chat7decoder16Reading$LT$W$GT$4item17h*
  .text._ZN11mosaic_chat7decoder16Reading$LT$W$GT$6decode17h*
  .text._ZN11mosaic_chat8exchange17Exchange$LT$W$GT$4make17h*
  .text._ZN11mosaic_chat8exchange17Exchange$LT$W$GT$7deliver17h*
  .text._ZN11mosaic_chat9reasoning6Sorter4text17h*
  .text._ZN14mosaic_adapter4main17h*
  .text._ZN195_$LT$mosaic_adapter_ollama..wire.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_adapter_ollama..wire..Said$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN196_$LT$mosaic_adapter_ollama..wire.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_adapter_ollama..wire..Frame$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN21mosaic_adapter_ollama12allows_cloud17h*
  .text._ZN21mosaic_adapter_ollama4main17h*
  .text._ZN21mosaic_adapter_ollama4wire1_90_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_adapter_ollama..wire..Body$GT$9serialize17h*
  .text._ZN21mosaic_adapter_ollama4wire4Chat3new17h*
  .text._ZN21mosaic_adapter_ollama4wire7request1_99_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_adapter_ollama..wire..request..Sent$GT$9serialize17h*
  .text._ZN21mosaic_adapter_ollama4wire7request4sent17h*
  .text._ZN21mosaic_adapter_ollama4wire7request8messages17h*
  .text._ZN21mosaic_adapter_ollama5model3tag17h*
  .text._ZN21mosaic_adapter_ollama5model5Model11names_cloud17h*
  .text._ZN21mosaic_adapter_ollama5model5Model12pinned_local17h*
  .text._ZN21mosaic_adapter_ollama5model5Model3new17h*
  .text._ZN21mosaic_adapter_ollama6server10ask_safely17h*
  .text._ZN21mosaic_adapter_ollama8endpoint17h*
  .text._ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN3std3sys9backtrace28__rust_begin_short_backtrace17h*
  .text._ZN4core3ptr309drop_in_place$LT$core..iter..adapters..map..Map$LT$core..iter..adapters..flatten..Flatten$LT$core..option..IntoIter$LT$alloc..vec..Vec$LT$mosaic_adapter_ollama..wire..Called$GT$$GT$$GT$$C$$LT$mosaic_adapter_ollama..wire..Chat$u20$as$u20$mosaic_chat..wire..Wire$GT$..decode..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr55drop_in_place$LT$mosaic_adapter..settings..Settings$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr73drop_in_place$LT$core..option..Option$LT$serde_json..value..Value$GT$$GT$17h*
  .text._ZN4core3ptr97drop_in_place$LT$serde_json..map..Map$LT$alloc..string..String$C$serde_json..value..Value$GT$$GT$17h*
  .text._ZN4core6option15Option$LT$T$GT$6filter17h*
  .text._ZN4core6option15Option$LT$T$GT$6map_or17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN73_$LT$mosaic_adapter_ollama..Ollama$u20$as$u20$mosaic_adapter..Adapter$GT$3run17h*
  .text._ZN77_$LT$mosaic_adapter_ollama..wire..Chat$u20$as$u20$mosaic_chat..wire..Wire$GT$4body17h*
  .text._ZN77_$LT$mosaic_adapter_ollama..wire..Chat$u20$as$u20$mosaic_chat..wire..Wire$GT$6decode17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN87_$LT$I$u20$as$u20$core..iter..traits..iterator..Iterator..advance_by..SpecAdvanceBy$GT$15spec_advance_by17h*
  .text._ZN88_$LT$serde_json..ser..Compound$LT$W$C$F$GT$$u20$as$u20$serde_core..ser..SerializeMap$GT$3end17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$12shift_remove17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$16deserialize_bool17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$18deserialize_struct17h*
  .text._ZN98_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter..SpecFromIter$LT$T$C$I$GT$$GT$9from_iter17h*
  .text.main )
*.mosaic_adapter_openai.*-cgu.*( .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN103_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN10serde_core2de5impls87_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..option..Option$LT$T$GT$$GT$11deserialize17h*
  .text._ZN10serde_core3ser12SerializeMap15serialize_entry17h*
  .text._ZN10serde_json2de8from_str17h*
  .text._ZN117_$LT$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$u20$as$u20$core..iter..traits..collect..Extend$LT$$LP$K$C$V$RP$$GT$$GT$6extend17h*
  .text._ZN11mosaic_chat3sse6Events3add17h*
  .text._ZN11mosaic_chat3sse6Events8dispatch17h*
  .text._ZN11mosaic_chat4turn13Turn$LT$W$GT$4hear17h*
  .text._ZN11mosaic_chat4turn13Turn$LT$W$GT$8remember17h*
  .text._ZN11mosaic_chat4turn3ask17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$3new17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$4feed17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$6finish17h*
  .text._ZN11mosaic_chat7decoder16Decoder$LT$W$GT$9into_rest17h*
  .text._ZN11mosaic_chat7decoder16Reading$LT$W$GT$4item17h*
  .text._ZN11mosaic_chat7decoder16Reading$LT$W$GT$6decode17h*
  .text._ZN11mosaic_chat8exchange17Exchange$LT$W$GT$4make17h*
  .text._ZN11mosaic_chat8exchange17Exchange$LT$W$GT$7deliver17h*
  .text._ZN11mosaic_chat9reasoning6Sorter4text17h*
  .text._ZN14mosaic_adapter4main17h*
  .text._ZN182_$LT$serde_core..de..impls..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$alloc..vec..Vec$LT$T$GT$$GT$..deserialize..VecVisitor$LT$T$GT$$u20$as$u20$serde_core..de..Visitor$GT$9visit_seq17h*
  .text._ZN209_$LT$mosaic_adapter_openai..wire..reply.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_adapter_openai..wire..reply..Said$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN210_$LT$mosaic_adapter_openai..wire..reply.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_adapter_openai..wire..reply..Frame$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN211_$LT$mosaic_adapter_openai..wire..reply.._..$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_adapter_openai..wire..reply..Choice$GT$..deserialize..__FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN21mosaic_adapter_openai4main17h*
  .text._ZN21mosaic_adapter_openai4wire11Completions5frame17h*
  .text._ZN21mosaic_adapter_openai4wire1_90_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_adapter_openai..wire..Body$GT$9serialize17h*
  .text._ZN21mosaic_adapter_openai4wire5reply11add_refusal17h*
  .text._ZN21mosaic_adapter_openai4wire5reply2is17h*
  .text._ZN21mosaic_adapter_openai4wire5reply5Frame10into_piece17h*
  .text._ZN21mosaic_adapter_openai4wire5reply5parse17h*
  .text._ZN21mosaic_adapter_openai4wire5reply6Choice6add_to17h*
  .text._ZN21mosaic_adapter_openai4wire7request1_99_$LT$impl$u20$serde_core..ser..Serialize$u20$for$u20$mosaic_adapter_openai..wire..request..Sent$GT$9serialize17h*
  .text._ZN21mosaic_adapter_openai7dialect7Dialect3new17h*
  .text._ZN21mosaic_adapter_openai7dialect7Options4flag17h*
  .text._ZN21mosaic_adapter_openai8provider4name17h*
  .text._ZN21mosaic_adapter_openai8provider8endpoint17h*
  .text._ZN3std2rt10lang_start28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN3std3sys9backtrace28__rust_begin_short_backtrace17h*
  .text._ZN4core3ptr114drop_in_place$LT$core..option..Option$LT$alloc..vec..Vec$LT$mosaic_adapter_openai..wire..reply..Called$GT$$GT$$GT$17h*
  .text._ZN4core3ptr282drop_in_place$LT$core..iter..adapters..map..Map$LT$core..iter..adapters..flatten..Flatten$LT$core..option..IntoIter$LT$alloc..vec..Vec$LT$mosaic_adapter_openai..wire..reply..Called$GT$$GT$$GT$$C$mosaic_adapter_openai..wire..reply..Choice..add_to..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$mosaic_chat..http..Client$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr55drop_in_place$LT$mosaic_adapter..settings..Settings$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr81drop_in_place$LT$core..option..Option$LT$mosaic_contract..endpoint..Proxy$GT$$GT$17h*
  .text._ZN4core3ptr97drop_in_place$LT$serde_json..map..Map$LT$alloc..string..String$C$serde_json..value..Value$GT$$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h*
  .text._ZN4core6option15Option$LT$T$GT$3map17h*
  .text._ZN4core6option15Option$LT$T$GT$6filter17h*
  .text._ZN4core6option15Option$LT$T$GT$6map_or17h*
  .text._ZN50_$LT$T$u20$as$u20$core..convert..Into$LT$U$GT$$GT$4into17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN73_$LT$mosaic_adapter_openai..OpenAi$u20$as$u20$mosaic_adapter..Adapter$GT$3run17h*
  .text._ZN80_$LT$serde_json..de..SeqAccess$LT$R$GT$$u20$as$u20$serde_core..de..SeqAccess$GT$17next_element_seed17h*
  .text._ZN84_$LT$mosaic_adapter_openai..wire..Completions$u20$as$u20$mosaic_chat..wire..Wire$GT$4body17h*
  .text._ZN84_$LT$mosaic_adapter_openai..wire..Completions$u20$as$u20$mosaic_chat..wire..Wire$GT$6decode17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN87_$LT$I$u20$as$u20$core..iter..traits..iterator..Iterator..advance_by..SpecAdvanceBy$GT$15spec_advance_by17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$12shift_remove17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_seq17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$18deserialize_struct17h*
  .text._ZN98_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter..SpecFromIter$LT$T$C$I$GT$$GT$9from_iter17h*
  .text.main )
*.mosaic_chat.*-cgu.*( .text._ZN101_$LT$indexmap..map..iter..IntoIter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN10serde_core2de5impls87_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$core..option..Option$LT$T$GT$$GT$11deserialize17h*
  .text._ZN11mosaic_chat12conversation12Conversation4open17h*
  .text._ZN11mosaic_chat12conversation12Conversation4save17h*
  .text._ZN11mosaic_chat3sse6Events10held_bytes17h*
  .text._ZN11mosaic_chat3sse6Events5field17h*
  .text._ZN11mosaic_chat4http3tls6config17h*
  .text._ZN11mosaic_chat4http6Client3new17h*
  .text._ZN11mosaic_chat4http6Client3url17h*
  .text._ZN11mosaic_chat4http6Client4post17h*
  .text._ZN11mosaic_chat4http6Client4send17h*
  .text._ZN11mosaic_chat4http7headers12for_requests17h*
  .text._ZN11mosaic_chat4http8response6append17h*
  .text._ZN11mosaic_chat4http8response8Response4read17h*
  .text._ZN11mosaic_chat4turn8is_blank17h*
  .text._ZN11mosaic_chat4wire1_81_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$mosaic_chat..wire..Text$GT$11deserialize17h*
  .text._ZN11mosaic_chat4wire4text17h*
  .text._ZN11mosaic_chat4wire5usage17h*
  .text._ZN11mosaic_chat6budget6Budget12allow_asides17h*
  .text._ZN11mosaic_chat6budget6Budget15allow_reasoning17h*
  .text._ZN11mosaic_chat6budget6Budget3new17h*
  .text._ZN11mosaic_chat6budget6Budget5spend17h*
  .text._ZN11mosaic_chat6frames4trim17h*
  .text._ZN11mosaic_chat6frames6Frames3new17h*
  .text._ZN11mosaic_chat6frames6Frames4next17h*
  .text._ZN11mosaic_chat6frames6Frames4rest17h*
  .text._ZN11mosaic_chat9reasoning6Sorter3new17h*
  .text._ZN11mosaic_chat9reasoning6Sorter4sort17h*
  .text._ZN11mosaic_chat9reasoning6Sorter6finish17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr110drop_in_place$LT$core..option..Option$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$17h*
  .text._ZN4core3ptr114drop_in_place$LT$tower..retry..Retry$LT$reqwest..retry..Policy$C$reqwest..async_impl..client..HyperService$GT$$GT$17h*
  .text._ZN4core3ptr121drop_in_place$LT$core..option..Option$LT$alloc..boxed..Box$LT$tokio..runtime..scheduler..current_thread..Core$GT$$GT$$GT$17h*
  .text._ZN4core3ptr121drop_in_place$LT$core..option..Option$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$tokio..time..sleep..Sleep$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr195drop_in_place$LT$tower..retry..future..ResponseFuture$LT$reqwest..retry..Policy$C$reqwest..async_impl..client..HyperService$C$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$17h*
  .text._ZN4core3ptr35drop_in_place$LT$http..uri..Uri$GT$17h*
  .text._ZN4core3ptr49drop_in_place$LT$http..extensions..Extensions$GT$17h*
  .text._ZN4core3ptr49drop_in_place$LT$http..header..map..HeaderMap$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr52drop_in_place$LT$reqwest..async_impl..body..Body$GT$17h*
  .text._ZN4core3ptr54drop_in_place$LT$mosaic_chat..http..response..Flow$GT$17h*
  .text._ZN4core3ptr56drop_in_place$LT$tokio..runtime..task..core..Trailer$GT$17h*
  .text._ZN4core3ptr57drop_in_place$LT$reqwest..async_impl..client..Pending$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$tokio..runtime..context..current..SetCurrentGuard$GT$17h*
  .text._ZN4core3ptr81drop_in_place$LT$core..option..Option$LT$http..header..value..HeaderValue$GT$$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$18trim_start_matches17h*
  .text._ZN56_$LT$R$u20$as$u20$reqwest..dns..resolve..IntoResolve$GT$12into_resolve17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN5bytes5bytes11static_drop17h*
  .text._ZN5tokio7runtime4task3raw15try_read_output17h*
  .text._ZN5tokio7runtime4task3raw21drop_join_handle_slow17h*
  .text._ZN5tokio7runtime4task3raw4poll17h*
  .text._ZN5tokio7runtime4task3raw7dealloc17h*
  .text._ZN5tokio7runtime4task4core17Cell$LT$T$C$S$GT$3new17h*
  .text._ZN5tokio7runtime4task4core17Core$LT$T$C$S$GT$4poll17h*
  .text._ZN5tokio7runtime4task4core17Core$LT$T$C$S$GT$9set_stage17h*
  .text._ZN5tokio7runtime4task4list19OwnedTasks$LT$S$GT$4bind17h*
  .text._ZN5tokio7runtime4task7harness11poll_future17h*
  .text._ZN5tokio7runtime4task7harness12catch_unwind17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$10poll_inner17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$15try_read_output17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$21drop_join_handle_slow17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$4poll17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$7dealloc17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$8complete17h*
  .text._ZN5tokio7runtime7context6budget17h*
  .text._ZN5tokio7runtime7context6scoped15Scoped$LT$T$GT$3set17h*
  .text._ZN5tokio7runtime7context7runtime13enter_runtime17h*
  .text._ZN5tokio7runtime7runtime7Runtime14block_on_inner17h*
  .text._ZN5tokio7runtime7runtime7Runtime5spawn17h*
  .text._ZN5tokio7runtime9scheduler14current_thread13CurrentThread8block_on17h*
  .text._ZN5tokio7runtime9scheduler14current_thread6Handle5spawn17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context5enter17h*
  .text._ZN5tokio7runtime9scheduler14current_thread9CoreGuard5enter17h*
  .text._ZN5tokio7runtime9scheduler14current_thread9CoreGuard8block_on17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder12dns_resolver17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder25tls_backend_preconfigured17h*
  .text._ZN7reqwest10async_impl6client6Client7request17h*
  .text._ZN7reqwest10async_impl7request14RequestBuilder4body17h*
  .text._ZN7reqwest10async_impl8response8Response5chunk28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN80_$LT$serde_json..de..MapAccess$LT$R$GT$$u20$as$u20$serde_core..de..MapAccess$GT$15next_value_seed17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN87_$LT$core..future..poll_fn..PollFn$LT$F$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN89_$LT$tokio..runtime..task..join..JoinHandle$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$12contains_key17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$7reserve17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$7reserve17h*
  .text._ZN96_$LT$tokio..runtime..task..join..JoinHandle$LT$T$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_str17h* )
*.mosaic_contract.*-cgu.*( .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str
  .text._ZN10serde_json2de10from_trait17h*
  .text._ZN10serde_json2de8from_str17h*
  .text._ZN10serde_json3ser18format_escaped_str17h*
  .text._ZN10serde_json3ser27format_escaped_str_contents17h*
  .text._ZN15mosaic_contract4json11is_too_deep17h*
  .text._ZN15mosaic_contract4json17nests_deeper_than17h*
  .text._ZN15mosaic_contract5tools5Tools9can_write17h*
  .text._ZN15mosaic_contract6limits11frame_bytes17h*
  .text._ZN15mosaic_contract6limits12check_tokens17h*
  .text._ZN15mosaic_contract6limits17default_max_steps17h*
  .text._ZN15mosaic_contract6redact14RedactedStream4push17h*
  .text._ZN15mosaic_contract6redact14RedactedStream4scan17h*
  .text._ZN15mosaic_contract6redact14RedactedStream6finish17h*
  .text._ZN15mosaic_contract6redact14RedactedStream7release17h*
  .text._ZN15mosaic_contract6redact14is_secret_name17h*
  .text._ZN15mosaic_contract6redact6shapes4find17h*
  .text._ZN15mosaic_contract6redact8Redactor3add17h*
  .text._ZN15mosaic_contract6redact8Redactor6redact17h*
  .text._ZN15mosaic_contract6redact8Redactor6stream17h*
  .text._ZN15mosaic_contract6redact8Redactor7add_key17h*
  .text._ZN15mosaic_contract8duration5parse17h*
  .text._ZN15mosaic_contract8endpoint5Proxy3url17h*
  .text._ZN15mosaic_contract8endpoint5Proxy4port17h*
  .text._ZN15mosaic_contract8endpoint6permit17h*
  .text._ZN15mosaic_contract8endpoint8Endpoint11is_loopback17h*
  .text._ZN15mosaic_contract8endpoint8Endpoint4host17h*
  .text._ZN15mosaic_contract8endpoint8Endpoint5parse17h*
  .text._ZN15mosaic_contract8endpoint8Endpoint6scheme17h*
  .text._ZN15mosaic_contract8endpoint8http_url17h*
  .text._ZN15mosaic_contract8endpoint8parse_as17h*
  .text._ZN4core3ops8function5impls79_$LT$impl$u20$core..ops..function..FnMut$LT$A$GT$$u20$for$u20$$RF$mut$u20$F$GT$8call_mut17h*
  .text._ZN4core3ptr52drop_in_place$LT$mosaic_contract..redact..Secret$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$16trim_end_matches17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$6insert17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN68_$LT$mosaic_contract..tools..Tools$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN76_$LT$mosaic_contract..tools..Tools$u20$as$u20$core..str..traits..FromStr$GT$8from_str17h*
  .text._ZN87_$LT$I$u20$as$u20$core..iter..traits..iterator..Iterator..advance_by..SpecAdvanceBy$GT$15spec_advance_by17h*
  .text._ZN98_$LT$$RF$mut$u20$serde_json..de..Deserializer$LT$R$GT$$u20$as$u20$serde_core..de..Deserializer$GT$15deserialize_str17h* )
*.mosaic_os.*-cgu.*( .text._ZN106_$LT$core..iter..adapters..GenericShunt$LT$I$C$R$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN106_$LT$core..iter..adapters..GenericShunt$LT$I$C$R$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN106_$LT$core..iter..adapters..GenericShunt$LT$I$C$R$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$9size_hint17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN106_$LT$core..iter..adapters..chain..Chain$LT$A$C$B$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$8try_fold17h*
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN3std3ffi6os_str95_$LT$impl$u20$alloc..slice..Join$LT$$RF$std..ffi..os_str..OsStr$GT$$u20$for$u20$$u5b$S$u5d$$GT$4join17h*
  .text._ZN3std4sync4once4Once15call_once_force28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function5impls79_$LT$impl$u20$core..ops..function..FnMut$LT$A$GT$$u20$for$u20$$RF$mut$u20$F$GT$8call_mut17h*
  .text._ZN4core4iter8adapters11try_process17h*
  .text._ZN5alloc11collections5btree3map25IntoIter$LT$K$C$V$C$A$GT$10dying_next17h*
  .text._ZN5alloc11collections5btree8navigate263_$LT$impl$u20$alloc..collections..btree..node..Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Dying$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$$GT$16deallocating_end17h*
  .text._ZN5alloc11collections5btree8navigate263_$LT$impl$u20$alloc..collections..btree..node..Handle$LT$alloc..collections..btree..node..NodeRef$LT$alloc..collections..btree..node..marker..Dying$C$K$C$V$C$alloc..collections..btree..node..marker..Leaf$GT$$C$alloc..collections..btree..node..marker..Edge$GT$$GT$17deallocating_next17h*
  .text._ZN5alloc11collections5btree8navigate39LazyLeafRange$LT$BorrowType$C$K$C$V$GT$10init_front17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$14extend_trusted17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16extend_desugared17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h*
  .text._ZN5alloc5boxed22Box$LT$$u5b$T$u5d$$GT$16new_uninit_slice17h*
  .text._ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$4join17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN71_$LT$alloc..borrow..Cow$LT$B$GT$$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$mosaic_os..signals..Cancellation$u20$as$u20$std..os..fd..owned..AsFd$GT$5as_fd17h*
  .text._ZN99_$LT$alloc..collections..btree..map..BTreeMap$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$alloc..collections..btree..map..IntoIter$LT$K$C$V$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN9mosaic_os11descendants11Descendants4reap17h*
  .text._ZN9mosaic_os11descendants11Descendants4wait17h*
  .text._ZN9mosaic_os11descendants11Descendants5adopt17h*
  .text._ZN9mosaic_os11descendants11Descendants5spawn17h*
  .text._ZN9mosaic_os11descendants11Descendants9supervise17h*
  .text._ZN9mosaic_os11descriptors16close_all_except17h*
  .text._ZN9mosaic_os11descriptors5check17h*
  .text._ZN9mosaic_os11descriptors9inherited17h*
  .text._ZN9mosaic_os11hide_memory17h*
  .text._ZN9mosaic_os5spawn5spawn17h*
  .text._ZN9mosaic_os6keeper6Keeper4reap17h*
  .text._ZN9mosaic_os6random17h*
  .text._ZN9mosaic_os7sandbox8Landlock6detect17h*
  .text._ZN9mosaic_os7signals11child_exits17h*
  .text._ZN9mosaic_os7signals12Cancellation6signal17h*
  .text._ZN9mosaic_os7signals12Cancellation7install17h*
  .text._ZN9mosaic_os7signals4Mask3all17h*
  .text._ZN9mosaic_os7signals4Mask4none17h*
  .text._ZN9mosaic_os7signals4Mask5apply17h*
  .text.unlikely._ZN3std3sys12thread_local6native4lazy20Storage$LT$T$C$D$GT$16get_or_init_slow17h*
  .text.unlikely._ZN3std4sync9once_lock17OnceLock$LT$T$GT$10initialize17h* )
*.percent_encoding.*-cgu.*( .text._ZN16percent_encoding127_$LT$impl$u20$core..convert..From$LT$percent_encoding..PercentDecode$GT$$u20$for$u20$alloc..borrow..Cow$LT$$u5b$u8$u5d$$GT$$GT$4from17h*
  .text._ZN16percent_encoding13PercentDecode11decode_utf817h*
  .text._ZN50_$LT$T$u20$as$u20$alloc..string..SpecExtendStr$GT$16spec_extend_into17h*
  .text._ZN90_$LT$percent_encoding..PercentEncode$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN92_$LT$alloc..string..String$u20$as$u20$core..iter..traits..collect..Extend$LT$$RF$str$GT$$GT$6extend17h* )
*.referencing.*-cgu.*( .text._ZN10serde_json2de21Deserializer$LT$R$GT$12parse_number17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$13parse_integer17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$16parse_whitespace17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$18parse_object_colon17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$3end17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$8eat_char17h* )
*.regex_automata.*-cgu.*( .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$7reserve17h*
  .text._ZN5alloc4sync11data_offset17h*
  .text._ZN5alloc4sync12Arc$LT$T$GT$19allocate_for_layout17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc4sync22Arc$LT$$u5b$T$u5d$$GT$15copy_from_slice17h*
  .text._ZN5alloc4sync22Arc$LT$$u5b$T$u5d$$GT$18allocate_for_slice17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.regex_syntax.*-cgu.*( .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$5drain17h* )
*.reqwest.*-cgu.*( .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str
  .text._ZN100_$LT$hyper..proto..h1..dispatch..Client$LT$B$GT$$u20$as$u20$hyper..proto..h1..dispatch..Dispatch$GT$8poll_msg17h*
  .text._ZN100_$LT$hyper..proto..h1..dispatch..Client$LT$B$GT$$u20$as$u20$hyper..proto..h1..dispatch..Dispatch$GT$8recv_msg17h*
  .text._ZN100_$LT$hyper_util..client..legacy..lazy..Lazy$LT$F$C$R$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN101_$LT$hyper_util..service..oneshot..Oneshot$LT$S$C$Req$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN102_$LT$futures_util..future..future..map..Map$LT$Fut$C$F$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN102_$LT$pin_project_lite..__private..UnsafeDropInPlaceGuard$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN108_$LT$tower..retry..future..ResponseFuture$LT$P$C$S$C$Request$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN109_$LT$alloc..collections..vec_deque..iter..Iter$LT$T$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN109_$LT$hyper_rustls..connector..HttpsConnector$LT$H$GT$$u20$as$u20$core..convert..From$LT$$LP$H$C$C$RP$$GT$$GT$4from17h*
  .text._ZN10hyper_util6client6legacy4exec4Exec3new17h*
  .text._ZN10hyper_util6client6legacy4exec4Exec7execute17h*
  .text._ZN10hyper_util6client6legacy4pool17Pool$LT$T$C$K$GT$10connecting17h*
  .text._ZN10hyper_util6client6legacy4pool17Pool$LT$T$C$K$GT$3new17h*
  .text._ZN10hyper_util6client6legacy4pool17Pool$LT$T$C$K$GT$6pooled17h*
  .text._ZN10hyper_util6client6legacy5timer5Timer3new17h*
  .text._ZN10hyper_util6client6legacy6client14ResponseFuture3new17h*
  .text._ZN10hyper_util6client6legacy6client19Client$LT$C$C$B$GT$10connect_to17h*
  .text._ZN10hyper_util6client6legacy6client19Client$LT$C$C$B$GT$12send_request28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN10hyper_util6client6legacy6client19Client$LT$C$C$B$GT$7request17h*
  .text._ZN10hyper_util6client6legacy6client7Builder10pool_timer17h*
  .text._ZN10hyper_util6client6legacy6client7Builder3new17h*
  .text._ZN10hyper_util6client6legacy6client7Builder5build17h*
  .text._ZN10hyper_util6client6legacy7connect4http22HttpConnector$LT$R$GT$10config_mut17h*
  .text._ZN10hyper_util6client6legacy7connect4http22HttpConnector$LT$R$GT$17new_with_resolver17h*
  .text._ZN10tower_http15follow_redirect10clone_body17h*
  .text._ZN113_$LT$hyper_rustls..connector..HttpsConnector$LT$T$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call17h*
  .text._ZN113_$LT$hyper_rustls..connector..HttpsConnector$LT$T$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN115_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper_util..client..legacy..connect..Connection$GT$9connected17h*
  .text._ZN115_$LT$tower_http..follow_redirect..ResponseFuture$LT$S$C$ReqBody$C$P$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN121_$LT$hyper..client..conn..http1..upgrades..UpgradeableConnection$LT$I$C$B$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN123_$LT$futures_util..fns..MapOkFn$LT$F$GT$$u20$as$u20$futures_util..fns..FnOnce1$LT$core..result..Result$LT$T$C$E$GT$$GT$$GT$9call_once17h*
  .text._ZN124_$LT$futures_util..fns..MapErrFn$LT$F$GT$$u20$as$u20$futures_util..fns..FnOnce1$LT$core..result..Result$LT$T$C$E$GT$$GT$$GT$9call_once17h*
  .text._ZN130_$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$R$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call17h*
  .text._ZN130_$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$R$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN144_$LT$tower_http..follow_redirect..FollowRedirect$LT$S$C$P$GT$$u20$as$u20$tower_service..Service$LT$http..request..Request$LT$ReqBody$GT$$GT$$GT$4call17h*
  .text._ZN14http_body_util11combinators8box_body20BoxBody$LT$D$C$E$GT$3new17h*
  .text._ZN153_$LT$reqwest..async_impl..client..HyperService$u20$as$u20$tower_service..Service$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$4call17h*
  .text._ZN153_$LT$reqwest..async_impl..client..HyperService$u20$as$u20$tower_service..Service$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$4call28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN165_$LT$reqwest..redirect..TowerRedirectPolicy$u20$as$u20$tower_http..follow_redirect..policy..Policy$LT$reqwest..async_impl..body..Body$C$reqwest..error..Error$GT$$GT$10on_request17h*
  .text._ZN178_$LT$futures_util..future..try_future..try_flatten..TryFlatten$LT$Fut$C$$LT$Fut$u20$as$u20$futures_core..future..TryFuture$GT$..Ok$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN200_$LT$reqwest..retry..Policy$u20$as$u20$tower..retry..policy..Policy$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$C$http..response..Response$LT$B$GT$$C$reqwest..error..Error$GT$$GT$13clone_request17h*
  .text._ZN200_$LT$reqwest..retry..Policy$u20$as$u20$tower..retry..policy..Policy$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$C$http..response..Response$LT$B$GT$$C$reqwest..error..Error$GT$$GT$5retry17h*
  .text._ZN36_$LT$T$u20$as$u20$core..any..Any$GT$7type_id17h*
  .text._ZN42_$LT$$RF$T$u20$as$u20$core..fmt..Debug$GT$3fmt17h*
  .text._ZN48_$LT$T$u20$as$u20$http..extensions..AnyClone$GT$6as_any17h*
  .text._ZN4core3ops8function5impls79_$LT$impl$u20$core..ops..function..FnMut$LT$A$GT$$u20$for$u20$$RF$mut$u20$F$GT$8call_mut17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr100drop_in_place$LT$hyper_util..client..legacy..connect..http..connect..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr106drop_in_place$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$GT$17h*
  .text._ZN4core3ptr110drop_in_place$LT$$LP$alloc..string..String$C$alloc..vec..Vec$LT$core..net..socket_addr..SocketAddr$GT$$RP$$GT$17h*
  .text._ZN4core3ptr110drop_in_place$LT$hyper_util..service..oneshot..Oneshot$LT$reqwest..connect..Connector$C$http..uri..Uri$GT$$GT$17h*
  .text._ZN4core3ptr110drop_in_place$LT$reqwest..connect..ConnectorService..connect_with_maybe_proxy..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr115drop_in_place$LT$hyper_util..client..legacy..connect..http..ConnectingTcp..connect..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr119drop_in_place$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$reqwest..dns..resolve..DynResolver$GT$$GT$17h*
  .text._ZN4core3ptr120drop_in_place$LT$hyper_util..client..legacy..connect..http..HttpConnecting$LT$reqwest..dns..resolve..DynResolver$GT$$GT$17h*
  .text._ZN4core3ptr121drop_in_place$LT$hyper_util..client..legacy..connect..http..ConnectingTcpRemote..connect..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr123drop_in_place$LT$core..option..Option$LT$core..result..Result$LT$hyper..proto..Dispatched$C$hyper..error..Error$GT$$GT$$GT$17h*
  .text._ZN4core3ptr1262drop_in_place$LT$futures_util..future..try_future..try_flatten..TryFlatten$LT$futures_util..future..try_future..MapOk$LT$futures_util..future..try_future..MapErr$LT$hyper_util..service..oneshot..Oneshot$LT$reqwest..connect..Connector$C$http..uri..Uri$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$C$futures_util..future..either..Either$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$$C$futures_util..future..ready..Ready$LT$core..result..Result$LT$hyper_util..client..legacy..pool..Pooled$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$C$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$$C$hyper_util..client..legacy..client..Error$GT$$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr130drop_in_place$LT$tokio..time..timeout..Timeout$LT$tokio..net..tcp..socket..TcpSocket..connect..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr132drop_in_place$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$$GT$17h*
  .text._ZN4core3ptr139drop_in_place$LT$hyper_rustls..stream..MaybeHttpsStream$LT$hyper_util..rt..tokio..TokioIo$LT$tokio..net..tcp..stream..TcpStream$GT$$GT$$GT$17h*
  .text._ZN4core3ptr146drop_in_place$LT$hyper..client..conn..http1..SendRequest$LT$reqwest..async_impl..body..Body$GT$..try_send_request..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr147drop_in_place$LT$tokio..time..timeout..Timeout$LT$reqwest..connect..ConnectorService..connect_with_maybe_proxy..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr160drop_in_place$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$reqwest..dns..resolve..DynResolver$GT$..call_async..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr161drop_in_place$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$dyn$u20$core..future..future..Future$u2b$Output$u20$$u3d$$u20$$LP$$RP$$u2b$core..marker..Send$GT$$GT$$GT$17h*
  .text._ZN4core3ptr166drop_in_place$LT$hyper_rustls..connector..HttpsConnector$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$reqwest..dns..resolve..DynResolver$GT$$GT$$GT$17h*
  .text._ZN4core3ptr168drop_in_place$LT$http_body_util..combinators..map_err..MapErr$LT$hyper..body..incoming..Incoming$C$reqwest..async_impl..body..box_err$LT$hyper..error..Error$GT$$GT$$GT$17h*
  .text._ZN4core3ptr173drop_in_place$LT$tokio..util..sharded_list..ShardGuard$LT$tokio..runtime..task..Task$LT$alloc..sync..Arc$LT$tokio..runtime..scheduler..current_thread..Handle$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr175drop_in_place$LT$futures_util..future..try_future..into_future..IntoFuture$LT$hyper_util..service..oneshot..Oneshot$LT$reqwest..connect..Connector$C$http..uri..Uri$GT$$GT$$GT$17h*
  .text._ZN4core3ptr175drop_in_place$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..send_request..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr1765drop_in_place$LT$hyper_util..client..legacy..lazy..Inner$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$$C$futures_util..future..either..Either$LT$futures_util..future..try_future..AndThen$LT$futures_util..future..try_future..MapErr$LT$hyper_util..service..oneshot..Oneshot$LT$reqwest..connect..Connector$C$http..uri..Uri$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$C$futures_util..future..either..Either$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$$C$futures_util..future..ready..Ready$LT$core..result..Result$LT$hyper_util..client..legacy..pool..Pooled$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$C$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$$C$hyper_util..client..legacy..client..Error$GT$$GT$$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$C$futures_util..future..ready..Ready$LT$core..result..Result$LT$hyper_util..client..legacy..pool..Pooled$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$C$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$$C$hyper_util..client..legacy..client..Error$GT$$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr177drop_in_place$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connection_for..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr179drop_in_place$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..try_send_request..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr181drop_in_place$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..one_connection_for..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr189drop_in_place$LT$hyper..client..dispatch..Callback$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$C$http..response..Response$LT$hyper..body..incoming..Incoming$GT$$GT$$GT$17h*
  .text._ZN4core3ptr189drop_in_place$LT$hyper..client..dispatch..Envelope$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$C$http..response..Response$LT$hyper..body..incoming..Incoming$GT$$GT$$GT$17h*
  .text._ZN4core3ptr194drop_in_place$LT$http_body_util..combinators..box_body..BoxBody$LT$bytes..bytes..Bytes$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$GT$17h*
  .text._ZN4core3ptr196drop_in_place$LT$hashbrown..scopeguard..ScopeGuard$LT$hashbrown..raw..RawTableInner$C$hashbrown..raw..RawTableInner..prepare_resize$LT$alloc..alloc..Global$GT$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr202drop_in_place$LT$tokio..runtime..task..core..Stage$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$dyn$u20$core..future..future..Future$u2b$Output$u20$$u3d$$u20$$LP$$RP$$u2b$core..marker..Send$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr208drop_in_place$LT$$LT$reqwest..async_impl..client..HyperService$u20$as$u20$tower_service..Service$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$..call..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr210drop_in_place$LT$reqwest..connect..with_timeout$LT$reqwest..connect..sealed..Conn$C$reqwest..connect..ConnectorService..connect_with_maybe_proxy..$u7b$$u7b$closure$u7d$$u7d$$GT$..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr217drop_in_place$LT$futures_util..future..try_future..into_future..IntoFuture$LT$hyper..client..conn..http1..upgrades..UpgradeableConnection$LT$reqwest..connect..sealed..Conn$C$reqwest..async_impl..body..Body$GT$$GT$$GT$17h*
  .text._ZN4core3ptr218drop_in_place$LT$$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$reqwest..dns..resolve..DynResolver$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$..call..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr224drop_in_place$LT$hyper_util..client..legacy..pool..Pooled$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$C$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$$GT$17h*
  .text._ZN4core3ptr228drop_in_place$LT$hyper_util..client..legacy..pool..Connecting$LT$hyper_util..client..legacy..client..PoolClient$LT$reqwest..async_impl..body..Body$GT$$C$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$$GT$17h*
  .text._ZN4core3ptr249drop_in_place$LT$core..option..Option$LT$core..result..Result$LT$http..response..Response$LT$hyper..body..incoming..Incoming$GT$$C$hyper..client..dispatch..TrySendError$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr257drop_in_place$LT$tokio..sync..oneshot..Sender$LT$core..result..Result$LT$http..response..Response$LT$hyper..body..incoming..Incoming$GT$$C$hyper..client..dispatch..TrySendError$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr259drop_in_place$LT$tokio..sync..oneshot..Receiver$LT$core..result..Result$LT$http..response..Response$LT$hyper..body..incoming..Incoming$GT$$C$hyper..client..dispatch..TrySendError$LT$http..request..Request$LT$reqwest..async_impl..body..Body$GT$$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr265drop_in_place$LT$$LT$hyper_rustls..connector..HttpsConnector$LT$hyper_util..client..legacy..connect..http..HttpConnector$LT$reqwest..dns..resolve..DynResolver$GT$$GT$$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$..call..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr295drop_in_place$LT$futures_util..fns..MapErrFn$LT$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr311drop_in_place$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$dyn$u20$core..future..future..Future$u2b$Output$u20$$u3d$$u20$core..result..Result$LT$reqwest..connect..sealed..Conn$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$u2b$core..marker..Send$GT$$GT$$GT$17h*
  .text._ZN4core3ptr35drop_in_place$LT$http..uri..Uri$GT$17h*
  .text._ZN4core3ptr388drop_in_place$LT$http_body_util..combinators..map_err..MapErr$LT$http_body_util..combinators..box_body..BoxBody$LT$bytes..bytes..Bytes$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$C$reqwest..async_impl..body..box_err$LT$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$GT$$GT$17h*
  .text._ZN4core3ptr399drop_in_place$LT$core..pin..Pin$LT$alloc..boxed..Box$LT$dyn$u20$core..future..future..Future$u2b$Output$u20$$u3d$$u20$core..result..Result$LT$hyper_rustls..stream..MaybeHttpsStream$LT$hyper_util..rt..tokio..TokioIo$LT$tokio..net..tcp..stream..TcpStream$GT$$GT$$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$u2b$core..marker..Send$GT$$GT$$GT$17h*
  .text._ZN4core3ptr42drop_in_place$LT$std..io..error..Error$GT$17h*
  .text._ZN4core3ptr43drop_in_place$LT$reqwest..retry..Policy$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$reqwest..connect..Inner$GT$17h*
  .text._ZN4core3ptr44drop_in_place$LT$reqwest..retry..Builder$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$http..uri..scheme..Scheme$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$hyper..body..chan..Sender$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$hyper..proto..RequestLine$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$reqwest..redirect..Policy$GT$17h*
  .text._ZN4core3ptr46drop_in_place$LT$tokio..time..sleep..Sleep$GT$17h*
  .text._ZN4core3ptr48drop_in_place$LT$reqwest..connect..Connector$GT$17h*
  .text._ZN4core3ptr49drop_in_place$LT$http..extensions..Extensions$GT$17h*
  .text._ZN4core3ptr49drop_in_place$LT$http..header..map..HeaderMap$GT$17h*
  .text._ZN4core3ptr500drop_in_place$LT$$u5b$tower..util..boxed..layer_clone_sync..BoxCloneSyncServiceLayer$LT$tower..util..boxed_clone_sync..BoxCloneSyncService$LT$reqwest..connect..sealed..Unnameable$C$reqwest..connect..sealed..Conn$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$C$reqwest..connect..sealed..Unnameable$C$reqwest..connect..sealed..Conn$C$alloc..boxed..Box$LT$dyn$u20$core..error..Error$u2b$core..marker..Sync$u2b$core..marker..Send$GT$$GT$$u5d$$GT$17h*
  .text._ZN4core3ptr51drop_in_place$LT$http..header..name..HeaderName$GT$17h*
  .text._ZN4core3ptr51drop_in_place$LT$reqwest..connect..sealed..Conn$GT$17h*
  .text._ZN4core3ptr52drop_in_place$LT$hyper..proto..h1..conn..Reading$GT$17h*
  .text._ZN4core3ptr52drop_in_place$LT$reqwest..async_impl..body..Body$GT$17h*
  .text._ZN4core3ptr54drop_in_place$LT$hyper..proto..h1..encode..Encoder$GT$17h*
  .text._ZN4core3ptr55drop_in_place$LT$reqwest..connect..ConnectorService$GT$17h*
  .text._ZN4core3ptr56drop_in_place$LT$$u5b$reqwest..tls..Certificate$u5d$$GT$17h*
  .text._ZN4core3ptr59drop_in_place$LT$hyper_util..client..legacy..exec..Exec$GT$17h*
  .text._ZN4core3ptr59drop_in_place$LT$reqwest..redirect..TowerRedirectPolicy$GT$17h*
  .text._ZN4core3ptr60drop_in_place$LT$tower_http..follow_redirect..RequestUri$GT$17h*
  .text._ZN4core3ptr61drop_in_place$LT$hyper_util..client..legacy..timer..Timer$GT$17h*
  .text._ZN4core3ptr67drop_in_place$LT$tokio..runtime..io..registration..Registration$GT$17h*
  .text._ZN4core3ptr68drop_in_place$LT$core..option..Option$LT$hyper..error..Error$GT$$GT$17h*
  .text._ZN4core3ptr68drop_in_place$LT$reqwest..dns..resolve..DnsResolverWithOverrides$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr71drop_in_place$LT$http_body..frame..Frame$LT$bytes..bytes..Bytes$GT$$GT$17h*
  .text._ZN4core3ptr71drop_in_place$LT$hyper_util..client..legacy..client..ResponseFuture$GT$17h*
  .text._ZN4core3ptr725drop_in_place$LT$futures_util..future..future..Map$LT$futures_util..future..try_future..MapErr$LT$hyper..client..conn..http1..upgrades..UpgradeableConnection$LT$reqwest..connect..sealed..Conn$C$reqwest..async_impl..body..Body$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$C$hyper_util..client..legacy..client..Client$LT$reqwest..connect..Connector$C$reqwest..async_impl..body..Body$GT$..connect_to..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr74drop_in_place$LT$rustls..webpki..server_verifier..WebPkiServerVerifier$GT$17h*
  .text._ZN4core3ptr78drop_in_place$LT$tokio..sync..oneshot..Receiver$LT$hyper..error..Error$GT$$GT$17h*
  .text._ZN4core3ptr81drop_in_place$LT$core..option..Option$LT$http..header..value..HeaderValue$GT$$GT$17h*
  .text._ZN4core3ptr84drop_in_place$LT$hyper..proto..h1..encode..EncodedBuf$LT$bytes..bytes..Bytes$GT$$GT$17h*
  .text._ZN4core3ptr88drop_in_place$LT$$LP$http..uri..scheme..Scheme$C$http..uri..authority..Authority$RP$$GT$17h*
  .text._ZN4core3ptr93drop_in_place$LT$hyper_util..rt..tokio..TokioIo$LT$tokio..net..tcp..stream..TcpStream$GT$$GT$17h*
  .text._ZN4core3ptr93drop_in_place$LT$tokio..net..tcp..socket..TcpSocket..connect..$u7b$$u7b$closure$u7d$$u7d$$GT$17h*
  .text._ZN4core3ptr94drop_in_place$LT$$u5b$hyper..proto..h1..encode..EncodedBuf$LT$bytes..bytes..Bytes$GT$$u5d$$GT$17h*
  .text._ZN4core3ptr94drop_in_place$LT$hyper..proto..h1..dispatch..Client$LT$reqwest..async_impl..body..Body$GT$$GT$17h*
  .text._ZN4core3ptr98drop_in_place$LT$core..result..Result$LT$$LP$$RP$$C$tokio..runtime..task..error..JoinError$GT$$GT$17h*
  .text._ZN4http10extensions10Extensions3get17h*
  .text._ZN4http10extensions10Extensions6insert17h*
  .text._ZN4http10extensions10Extensions6remove17h*
  .text._ZN4http10extensions10Extensions7get_mut17h*
  .text._ZN4http6header3map14Entry$LT$T$GT$14or_insert_with17h*
  .text._ZN4http6header3map14Entry$LT$T$GT$18or_try_insert_with17h*
  .text._ZN4http6header3map15hash_elem_using17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10try_entry217h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$10try_insert17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$13with_capacity17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$17try_with_capacity17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$4find17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$4get217h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$5entry17h*
  .text._ZN4http6header3map18HeaderMap$LT$T$GT$6insert17h*
  .text._ZN4http6header5value11HeaderValue16try_from_generic17h*
  .text._ZN4http7request7Builder8and_then17h*
  .text._ZN57_$LT$T$u20$as$u20$futures_util..fns..FnOnce1$LT$A$GT$$GT$9call_once17h*
  .text._ZN5alloc11collections9vec_deque21VecDeque$LT$T$C$A$GT$12slice_ranges17h*
  .text._ZN5alloc11collections9vec_deque21VecDeque$LT$T$C$A$GT$13push_back_mut17h*
  .text._ZN5alloc11collections9vec_deque21VecDeque$LT$T$C$A$GT$4grow17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN5bytes3buf8buf_impl3Buf13has_remaining17h*
  .text._ZN5bytes5bytes11static_drop17h*
  .text._ZN5hyper5proto2h12io17WriteBuf$LT$B$GT$10can_buffer17h*
  .text._ZN5hyper5proto2h12io17WriteBuf$LT$B$GT$3new17h*
  .text._ZN5hyper5proto2h12io17WriteBuf$LT$B$GT$6buffer17h*
  .text._ZN5hyper5proto2h12io21Buffered$LT$T$C$B$GT$10poll_flush17h*
  .text._ZN5hyper5proto2h12io21Buffered$LT$T$C$B$GT$13poll_shutdown17h*
  .text._ZN5hyper5proto2h12io21Buffered$LT$T$C$B$GT$17poll_read_from_io17h*
  .text._ZN5hyper5proto2h12io21Buffered$LT$T$C$B$GT$3new17h*
  .text._ZN5hyper5proto2h12io21Buffered$LT$T$C$B$GT$5parse17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$10poll_flush17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$10write_head17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$11encode_head17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$12maybe_notify17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$13force_io_read17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$14poll_read_body17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$14poll_read_head17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$15enforce_version17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$18require_empty_read17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$18write_body_and_end17h*
  .text._ZN5hyper5proto2h14conn21Conn$LT$I$C$B$C$T$GT$20poll_read_keep_alive17h*
  .text._ZN5hyper5proto2h14conn5State14try_keep_alive17h*
  .text._ZN5hyper5proto2h14role13parse_headers17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState10read_start17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState11read_end_cr17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState11read_end_lf17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState12read_body_cr17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState12read_body_lf17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState12read_size_lf17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState4step17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState9read_body17h*
  .text._ZN5hyper5proto2h16decode12ChunkedState9read_size17h*
  .text._ZN5hyper5proto2h16decode7Decoder6decode17h*
  .text._ZN5hyper5proto2h16encode7Encoder14encode_and_end17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$10poll_catch17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$10poll_flush17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$10poll_inner17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$10poll_write17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$14poll_read_head17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$3new17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$9poll_loop17h*
  .text._ZN5hyper5proto2h18dispatch32Dispatcher$LT$D$C$Bs$C$I$C$T$GT$9poll_read17h*
  .text._ZN5hyper5proto43MessageHead$LT$http..status..StatusCode$GT$13into_response17h*
  .text._ZN5hyper6client8dispatch19Sender$LT$T$C$U$GT$10poll_ready17h*
  .text._ZN5hyper6client8dispatch19Sender$LT$T$C$U$GT$8try_send17h*
  .text._ZN5hyper6client8dispatch21Callback$LT$T$C$U$GT$13poll_canceled17h*
  .text._ZN5hyper6client8dispatch21Callback$LT$T$C$U$GT$4send17h*
  .text._ZN5hyper6client8dispatch21Receiver$LT$T$C$U$GT$10poll_close17h*
  .text._ZN5hyper6client8dispatch21Receiver$LT$T$C$U$GT$5close17h*
  .text._ZN5hyper6client8dispatch21Receiver$LT$T$C$U$GT$9poll_recv17h*
  .text._ZN5hyper6client8dispatch7channel17h*
  .text._ZN5tokio4sync4mpsc4chan15Rx$LT$T$C$S$GT$4recv17h*
  .text._ZN5tokio4sync4mpsc4chan15Rx$LT$T$C$S$GT$5close17h*
  .text._ZN5tokio4sync4mpsc4chan17channel_from_list17h*
  .text._ZN5tokio4sync4mpsc4list11Rx$LT$T$GT$14reclaim_blocks17h*
  .text._ZN5tokio4sync4mpsc4list11Rx$LT$T$GT$3pop17h*
  .text._ZN5tokio4sync4mpsc4list11Tx$LT$T$GT$10find_block17h*
  .text._ZN5tokio4sync4mpsc4list11Tx$LT$T$GT$4push17h*
  .text._ZN5tokio4sync4mpsc4list11Tx$LT$T$GT$5close17h*
  .text._ZN5tokio4sync4mpsc5block14Block$LT$T$GT$3new17h*
  .text._ZN5tokio4sync4mpsc5block14Block$LT$T$GT$4read17h*
  .text._ZN5tokio4sync4mpsc9unbounded17unbounded_channel17h*
  .text._ZN5tokio4sync4mpsc9unbounded24UnboundedSender$LT$T$GT$16inc_num_messages17h*
  .text._ZN5tokio4sync4mpsc9unbounded24UnboundedSender$LT$T$GT$4send17h*
  .text._ZN5tokio4sync7oneshot14Inner$LT$T$GT$5close17h*
  .text._ZN5tokio4sync7oneshot14Inner$LT$T$GT$8complete17h*
  .text._ZN5tokio4sync7oneshot14Inner$LT$T$GT$9poll_recv17h*
  .text._ZN5tokio4sync7oneshot15Sender$LT$T$GT$11poll_closed17h*
  .text._ZN5tokio4sync7oneshot15Sender$LT$T$GT$4send17h*
  .text._ZN5tokio4sync7oneshot7channel17h*
  .text._ZN5tokio4task5spawn11spawn_inner17h*
  .text._ZN5tokio4time7timeout7timeout17h*
  .text._ZN5tokio4util11linked_list19LinkedList$LT$L$GT$10push_front17h*
  .text._ZN5tokio4util12sharded_list19ShardGuard$LT$L$GT$4push17h*
  .text._ZN5tokio7runtime4task3raw4poll17h*
  .text._ZN5tokio7runtime4task3raw7dealloc17h*
  .text._ZN5tokio7runtime4task3raw8schedule17h*
  .text._ZN5tokio7runtime4task4core17Cell$LT$T$C$S$GT$3new17h*
  .text._ZN5tokio7runtime4task4core17Core$LT$T$C$S$GT$4poll17h*
  .text._ZN5tokio7runtime4task4core17Core$LT$T$C$S$GT$9set_stage17h*
  .text._ZN5tokio7runtime4task4list19OwnedTasks$LT$S$GT$10bind_inner17h*
  .text._ZN5tokio7runtime4task4list19OwnedTasks$LT$S$GT$4bind17h*
  .text._ZN5tokio7runtime4task5waker9waker_ref17h*
  .text._ZN5tokio7runtime4task7harness11poll_future17h*
  .text._ZN5tokio7runtime4task7harness12catch_unwind17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$10poll_inner17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$4poll17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$7dealloc17h*
  .text._ZN5tokio7runtime4task7harness20Harness$LT$T$C$S$GT$8complete17h*
  .text._ZN5tokio7runtime4task8Schedule9yield_now17h*
  .text._ZN5tokio7runtime7context7current12with_current17h*
  .text._ZN5tokio7runtime9scheduler14current_thread6Handle5spawn17h*
  .text._ZN60_$LT$$RF$str$u20$as$u20$reqwest..into_url..IntoUrlSealed$GT$8into_url17h*
  .text._ZN61_$LT$url..Url$u20$as$u20$reqwest..into_url..IntoUrlSealed$GT$8into_url17h*
  .text._ZN62_$LT$reqwest..redirect..Policy$u20$as$u20$core..fmt..Debug$GT$3fmt17h*
  .text._ZN66_$LT$reqwest..connect..Connector$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN66_$LT$reqwest..redirect..PolicyKind$u20$as$u20$core..fmt..Debug$GT$3fmt17h*
  .text._ZN67_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN67_$LT$reqwest..async_impl..body..Body$u20$as$u20$http_body..Body$GT$10poll_frame17h*
  .text._ZN69_$LT$http..uri..port..Port$LT$T$GT$$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN6rustls6client7builder130_$LT$impl$u20$rustls..builder..ConfigBuilder$LT$rustls..client..client_conn..ClientConfig$C$rustls..builder..WantsVerifier$GT$$GT$22with_root_certificates17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN72_$LT$core..pin..Pin$LT$P$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN74_$LT$alloc..string..String$u20$as$u20$reqwest..into_url..IntoUrlSealed$GT$8into_url17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN78_$LT$tokio..sync..oneshot..Inner$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$hyper_util..rt..tokio..TokioIo$LT$T$GT$$u20$as$u20$hyper..rt..io..Read$GT$9poll_read17h*
  .text._ZN7reqwest10async_impl4body8response17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder15default_headers17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder16resolve_to_addrs17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder3new17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder5build17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder5retry17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder8no_proxy17h*
  .text._ZN7reqwest10async_impl6client13ClientBuilder8redirect17h*
  .text._ZN7reqwest10async_impl6client6Client15execute_request17h*
  .text._ZN7reqwest10async_impl6client6Client7builder17h*
  .text._ZN7reqwest10async_impl7request14RequestBuilder3new17h*
  .text._ZN7reqwest10async_impl7request14RequestBuilder4send17h*
  .text._ZN7reqwest10async_impl8response8Response3new17h*
  .text._ZN7reqwest3dns7resolve24DnsResolverWithOverrides3new17h*
  .text._ZN7reqwest5retry5never17h*
  .text._ZN7reqwest5retry7Builder11into_policy17h*
  .text._ZN7reqwest5retry7Builder6scoped17h*
  .text._ZN7reqwest5retry8classify10Classifier8classify17h*
  .text._ZN7reqwest7connect12with_timeout28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN7reqwest7connect16ConnectorBuilder14new_rustls_tls17h*
  .text._ZN7reqwest7connect16ConnectorBuilder5build17h*
  .text._ZN7reqwest7connect16ConnectorService24connect_with_maybe_proxy28_$u7b$$u7b$closure$u7d$$u7d$17h*
  .text._ZN7reqwest7connect7verbose7Wrapper4wrap17h*
  .text._ZN7reqwest8redirect19TowerRedirectPolicy3new17h*
  .text._ZN81_$LT$tokio..sync..oneshot..Receiver$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN82_$LT$tokio..sync..mpsc..chan..Rx$LT$T$C$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN82_$LT$tokio..sync..mpsc..chan..Rx$LT$T$C$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop28_$u7b$$u7b$closure$u7d$$u7d$18Guard$LT$T$C$S$GT$5drain17h*
  .text._ZN82_$LT$tokio..sync..mpsc..chan..Tx$LT$T$C$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN84_$LT$tokio..sync..mpsc..chan..Chan$LT$T$C$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN85_$LT$reqwest..async_impl..client..Pending$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN87_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper..rt..io..Read$GT$9poll_read17h*
  .text._ZN87_$LT$tokio..time..timeout..Timeout$LT$T$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN88_$LT$hyper..client..dispatch..Callback$LT$T$C$U$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$hyper..client..dispatch..Envelope$LT$T$C$U$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$hyper..client..dispatch..Receiver$LT$T$C$U$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper..rt..io..Write$GT$10poll_flush17h*
  .text._ZN88_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper..rt..io..Write$GT$13poll_shutdown17h*
  .text._ZN88_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper..rt..io..Write$GT$17is_write_vectored17h*
  .text._ZN88_$LT$hyper_rustls..stream..MaybeHttpsStream$LT$T$GT$$u20$as$u20$hyper..rt..io..Write$GT$19poll_write_vectored17h*
  .text._ZN88_$LT$tokio..sync..oneshot..Receiver$LT$T$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN89_$LT$tokio..runtime..task..join..JoinHandle$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN90_$LT$tokio..runtime..task..waker..WakerRef$LT$S$GT$$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN90_$LT$tower..retry..Retry$LT$P$C$S$GT$$u20$as$u20$tower_service..Service$LT$Request$GT$$GT$4call17h*
  .text._ZN91_$LT$hyper..proto..h1..encode..EncodedBuf$LT$B$GT$$u20$as$u20$bytes..buf..buf_impl..Buf$GT$7advance17h*
  .text._ZN92_$LT$reqwest..async_impl..client..PendingRequest$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN92_$LT$reqwest..connect..Connector$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call17h*
  .text._ZN93_$LT$http_body_util..combinators..map_err..MapErr$LT$B$C$F$GT$$u20$as$u20$http_body..Body$GT$10poll_frame17h*
  .text._ZN93_$LT$hyper..proto..h1..io..Buffered$LT$T$C$B$GT$$u20$as$u20$hyper..proto..h1..io..MemRead$GT$8read_mem17h*
  .text._ZN93_$LT$hyper..proto..h1..io..Buffered$LT$T$C$B$GT$$u20$as$u20$hyper..proto..h1..io..MemRead$GT$9read_byte17h*
  .text._ZN94_$LT$alloc..collections..vec_deque..VecDeque$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$hyper_util..client..legacy..client..Client$LT$C$C$B$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN95_$LT$http_body_util..combinators..box_body..BoxBody$LT$D$C$E$GT$$u20$as$u20$http_body..Body$GT$10poll_frame17h*
  .text._ZN95_$LT$hyper_util..client..legacy..pool..Pooled$LT$T$C$K$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN97_$LT$futures_util..future..future..Map$LT$Fut$C$F$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN97_$LT$hyper_util..rt..tokio..executor..TokioExecutor$u20$as$u20$hyper..rt..Executor$LT$Fut$GT$$GT$7execute17h*
  .text._ZN98_$LT$futures_util..future..either..Either$LT$A$C$B$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN98_$LT$reqwest..connect..sealed..Conn$u20$as$u20$hyper_util..client..legacy..connect..Connection$GT$9connected17h*
  .text._ZN99_$LT$hyper_util..client..legacy..pool..Connecting$LT$T$C$K$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN99_$LT$reqwest..connect..ConnectorService$u20$as$u20$tower_service..Service$LT$http..uri..Uri$GT$$GT$4call17h*
  .text._ZN9hashbrown3map28HashMap$LT$K$C$V$C$S$C$A$GT$6insert17h*
  .text._ZN9hashbrown3raw13RawTableInner13drop_elements17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9http_body5frame14Frame$LT$T$GT$9into_data17h*
  .text.unlikely._ZN9hashbrown3raw21RawTable$LT$T$C$A$GT$14reserve_rehash17h* )
*.ring.*-cgu.*( .text._ZN44_$LT$$RF$T$u20$as$u20$core..fmt..Display$GT$3fmt17h* )
*.rustc_demangle.*-cgu.*( .text._RNvXNt*4core3fmtQNt*9FormatterNt*5Write9write_str*14rustc_demangle
  .text._RNvXs1i_Nt*4core3fmtReNt*7Display3fmt*14rustc_demangle )
*.rustix.*-cgu.*( .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h*
  .text._ZN5alloc3ffi5c_str7CString3new17h*
  .text._ZN66_$LT$T$u20$as$u20$alloc..ffi..c_str..CString..new..SpecNewImpl$GT$13spec_new_impl17h*
  .text._ZN6rustix5ioctl6_ioctl17h*
  .text._ZN97_$LT$rustix..timespec..Timespec$u20$as$u20$core..convert..TryFrom$LT$core..time..Duration$GT$$GT$8try_from17h* )
*.rustls.*-cgu.*( .text._ZN159_$LT$$LT$alloc..collections..vec_deque..VecDeque$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$..drop..Dropper$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr75drop_in_place$LT$rustls..client..handy..cache..ClientSessionMemoryCache$GT$17h*
  .text._ZN4core4hash11BuildHasher8hash_one17h*
  .text._ZN53_$LT$T$u20$as$u20$core..slice..cmp..SliceContains$GT$14slice_contains17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN6rustls13limited_cache25LimitedCache$LT$K$C$V$GT$3new17h*
  .text._ZN6rustls4msgs5enums92_$LT$impl$u20$core..convert..From$LT$rustls..msgs..enums..NamedGroup$GT$$u20$for$u20$u16$GT$4from17h*
  .text._ZN6rustls5tls1316Tls13CipherSuite4fips17h*
  .text._ZN6rustls6client11client_conn10Resumption18in_memory_sessions17h*
  .text._ZN6rustls6client11client_conn12ClientConfig21builder_with_provider17h*
  .text._ZN6rustls6client7builder140_$LT$impl$u20$rustls..builder..ConfigBuilder$LT$rustls..client..client_conn..ClientConfig$C$rustls..client..builder..WantsClientCert$GT$$GT$19with_no_client_auth17h*
  .text._ZN6rustls6client7builder140_$LT$impl$u20$rustls..builder..ConfigBuilder$LT$rustls..client..client_conn..ClientConfig$C$rustls..client..builder..WantsClientCert$GT$$GT$25with_client_cert_resolver17h*
  .text._ZN6rustls6crypto14CryptoProvider4fips17h*
  .text._ZN6rustls6crypto4ring16default_provider17h*
  .text._ZN6rustls6suites20SupportedCipherSuite4fips17h*
  .text._ZN6rustls6webpki7anchors13RootCertStore5empty17h*
  .text._ZN6rustls7builder55ConfigBuilder$LT$S$C$rustls..builder..WantsVersions$GT$22with_protocol_versions17h*
  .text._ZN6rustls8compress16CompressionCache3new17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN71_$LT$core..hash..sip..Hasher$LT$S$GT$$u20$as$u20$core..hash..Hasher$GT$5write17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN74_$LT$alloc..sync..Arc$LT$T$GT$$u20$as$u20$core..convert..From$LT$T$GT$$GT$4from17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN79_$LT$rustls..crypto..ring..hash..Hash$u20$as$u20$rustls..crypto..hash..Hash$GT$4fips17h*
  .text._ZN86_$LT$rustls..crypto..ring..kx..KxGroup$u20$as$u20$rustls..crypto..SupportedKxGroup$GT$4name17h*
  .text._ZN94_$LT$alloc..collections..vec_deque..VecDeque$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN9hashbrown3raw13RawTableInner13drop_elements17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9hashbrown3raw13RawTableInner17new_uninitialized17h*
  .text._ZN9hashbrown3raw21RawTable$LT$T$C$A$GT$16with_capacity_in17h* )
*.rustls_platform_verifier.*-cgu.*( .text._ZN74_$LT$alloc..sync..Arc$LT$T$GT$$u20$as$u20$core..convert..From$LT$T$GT$$GT$4from17h* )
*.secrecy.*-cgu.*( .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16into_boxed_slice17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$10deallocate17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$15try_allocate_in17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN84_$LT$secrecy..SecretBox$LT$str$GT$$u20$as$u20$core..convert..From$LT$$RF$str$GT$$GT$4from17h* )
*.serde_json.*-cgu.*( .text._ZN101_$LT$indexmap..map..iter..IntoIter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$9size_hint17h*
  .text._ZN102_$LT$core..iter..adapters..map..Map$LT$I$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4fold17h*
  .text._ZN10serde_core2de5impls79_$LT$impl$u20$serde_core..de..Deserialize$u20$for$u20$alloc..string..String$GT$11deserialize17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$11parse_ident17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$12ignore_value17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$14ignore_integer17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$16parse_whitespace17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$18parse_object_colon17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$21deserialize_raw_value17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$3end17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$3new17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$7end_map17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$7end_seq17h*
  .text._ZN10serde_json2de21Deserializer$LT$R$GT$8eat_char17h*
  .text._ZN10serde_json2de45Deserializer$LT$serde_json..read..StrRead$GT$16ignore_raw_value17h*
  .text._ZN10serde_json3raw8RawValue13from_borrowed17h*
  .text._ZN10serde_json3ser18format_escaped_str17h*
  .text._ZN10serde_json3ser27format_escaped_str_contents17h*
  .text._ZN10serde_json4read6as_str17h*
  .text._ZN10serde_json4read7StrRead3new17h*
  .text._ZN10serde_json4read9SliceRead14skip_to_escape17h*
  .text._ZN10serde_json5value4from89_$LT$impl$u20$core..convert..From$LT$$RF$str$GT$$u20$for$u20$serde_json..value..Value$GT$4from17h*
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN119_$LT$$LT$serde_json..value..Value$u20$as$u20$core..fmt..Display$GT$..fmt..WriterFormatter$u20$as$u20$std..io..Write$GT$5flush17h*
  .text._ZN141_$LT$$LT$serde_json..raw..RawKey$u20$as$u20$serde_core..de..Deserialize$GT$..deserialize..FieldVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN151_$LT$$LT$$RF$serde_json..raw..RawValue$u20$as$u20$serde_core..de..Deserialize$GT$..deserialize..ReferenceVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_map17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr103drop_in_place$LT$$u5b$indexmap..Bucket$LT$alloc..string..String$C$serde_json..value..Value$GT$$u5d$$GT$17h*
  .text._ZN4core3ptr221drop_in_place$LT$hashbrown..scopeguard..ScopeGuard$LT$hashbrown..raw..RawTableInner$C$hashbrown..raw..RawTableInner..prepare_resize$LT$allocator_api2..stable..alloc..global..Global$GT$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr45drop_in_place$LT$serde_json..value..Value$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$11starts_with17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$9ends_with17h*
  .text._ZN4core4hash11BuildHasher8hash_one17h*
  .text._ZN4core5slice5index5range17h*
  .text._ZN4itoa6Buffer6format17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$14extend_trusted17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$17extend_from_slice17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$17try_reserve_exact17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$10grow_exact17h*
  .text._ZN63_$LT$serde_json..value..Value$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN63_$LT$serde_json..value..Value$u20$as$u20$core..fmt..Display$GT$3fmt9write_str17h*
  .text._ZN68_$LT$serde_json..read..StrRead$u20$as$u20$serde_json..read..Read$GT$17end_raw_buffering17h*
  .text._ZN68_$LT$serde_json..read..StrRead$u20$as$u20$serde_json..read..Read$GT$9parse_str17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN70_$LT$serde_json..read..SliceRead$u20$as$u20$serde_json..read..Read$GT$10ignore_str17h*
  .text._ZN70_$LT$serde_json..read..SliceRead$u20$as$u20$serde_json..read..Read$GT$9parse_str17h*
  .text._ZN71_$LT$core..hash..sip..Hasher$LT$S$GT$$u20$as$u20$core..hash..Hasher$GT$5write17h*
  .text._ZN77_$LT$$RF$serde_json..raw..RawValue$u20$as$u20$serde_core..de..Deserialize$GT$11deserialize17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN80_$LT$serde_core..de..impls..StringVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN80_$LT$serde_json..de..MapAccess$LT$R$GT$$u20$as$u20$serde_core..de..MapAccess$GT$13next_key_seed12has_next_key17h*
  .text._ZN80_$LT$serde_json..de..MapAccess$LT$R$GT$$u20$as$u20$serde_core..de..MapAccess$GT$13next_key_seed17h*
  .text._ZN80_$LT$serde_json..de..SeqAccess$LT$R$GT$$u20$as$u20$serde_core..de..SeqAccess$GT$17next_element_seed16has_next_element17h*
  .text._ZN80_$LT$serde_json..raw..ReferenceFromString$u20$as$u20$serde_core..de..Visitor$GT$18visit_borrowed_str17h*
  .text._ZN83_$LT$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$u20$as$u20$core..default..Default$GT$7default17h*
  .text._ZN86_$LT$serde_json..raw..BorrowedRawDeserializer$u20$as$u20$serde_core..de..MapAccess$GT$15next_value_seed17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$10values_mut17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$11with_hasher17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$12get_index_of17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$3get17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$6insert17h*
  .text._ZN8indexmap3map4iter112_$LT$impl$u20$core..iter..traits..collect..IntoIterator$u20$for$u20$indexmap..map..IndexMap$LT$K$C$V$C$S$GT$$GT$9into_iter17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$10push_entry17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$11insert_full17h*
  .text._ZN97_$LT$indexmap..map..iter..Iter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9hashbrown3raw13RawTableInner22fallible_with_capacity17h*
  .text._ZN9hashbrown5table18HashTable$LT$T$GT$3new17h*
  .text.unlikely._ZN10serde_json4read9SliceRead19skip_to_escape_slow17h*
  .text.unlikely._ZN3std3sys12thread_local6native4lazy20Storage$LT$T$C$D$GT$16get_or_init_slow17h*
  .text.unlikely._ZN9hashbrown3raw21RawTable$LT$T$C$A$GT$14reserve_rehash17h* )
*.serde_spanned.*-cgu.*( .text._ZN120_$LT$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$u20$as$u20$core..borrow..Borrow$LT$str$GT$$GT$6borrow17h*
  .text._ZN13serde_spanned2de10is_spanned17h* )
*.socket2.*-cgu.*( .text._ZN109_$LT$socket2..sockaddr..SockAddr$u20$as$u20$core..convert..From$LT$core..net..socket_addr..SocketAddr$GT$$GT$4from17h*
  .text._ZN7socket23sys108_$LT$impl$u20$core..convert..From$LT$socket2..socket..Socket$GT$$u20$for$u20$std..os..fd..owned..OwnedFd$GT$4from17h*
  .text._ZN7socket23sys108_$LT$impl$u20$core..convert..From$LT$std..os..fd..owned..OwnedFd$GT$$u20$for$u20$socket2..socket..Socket$GT$4from17h*
  .text._ZN7socket23sys10setsockopt17h*
  .text._ZN7socket23sys15set_nonblocking17h*
  .text._ZN7socket23sys17set_tcp_keepalive17h*
  .text._ZN7socket23sys6socket17h*
  .text._ZN7socket23sys7connect17h*
  .text._ZN7socket23sys81_$LT$impl$u20$std..os..fd..raw..FromRawFd$u20$for$u20$socket2..socket..Socket$GT$11from_raw_fd17h*
  .text._ZN7socket23sys9fcntl_add17h*
  .text._ZN7socket23sys9fcntl_get17h*
  .text._ZN7socket26socket6Socket15set_nonblocking17h*
  .text._ZN7socket26socket6Socket17set_tcp_keepalive17h*
  .text._ZN7socket26socket6Socket3new17h*
  .text._ZN7socket26socket6Socket7connect17h*
  .text._ZN7socket26socket6Socket7new_raw17h* )
*.std.*-cgu.*( .text._RINvMs_NtNtNt*5alloc11collections5btree6removeINtNt*4node6HandleINt*7NodeRefNtNt*6marker3MutjNtNtNtNtNtNt*3std3sys3pal4unix14stack_overflow11thread_info10ThreadInfoNt*4LeafENt*2KVE14remove_leaf_kvNCNvMs7_NtNt*3map5entryINt*13OccupiedEntryj*E9remove_kv0NtNt*5alloc6GlobalE*
  .text._RINvNt*3std2io19default_read_to_endNtNt*2fs4FileE*
  .text._RINvNt*4core3ptr13drop_in_placeNtNtNt*3std2io5error5ErrorE*
  .text._RINvNvNt*3std2io19default_read_to_end16small_probe_readNtNt*2fs4FileE*
  .text._RNCINvMs0_NtNt*3std4sync4onceNt*4Once15call_once_forceNCINvMNt*9once_lockINt*8OnceLockINtNt*14reentrant_lock13ReentrantLockINtNt*4core4cell7RefCellINtNtNtNt*2io8buffered10linewriter10LineWriterNtNt*5stdio9StdoutRawEEEE10initializeNCINv*11get_or_initNCNv*6stdout0E0zE0E0*
  .text._RNCINvMs0_NtNt*3std4sync4onceNt*4Once15call_once_forceNCINvMNt*9once_lockINt*8OnceLockINtNtNt*6poison5mutex5MutexINtNtNtNt*2io8buffered9bufreader9*5stdio8StdinRawEEE10initializeNCINv*11get_or_initNCNv*5stdin0E0zE0E0*
  .text._RNCINvMs0_NtNt*3std4sync4onceNt*4Once9call_onceNCNvNt*2rt7cleanup0E0*
  .text._RNCNvNtNtNt*3std3sys3env4unix6getenv0*
  .text._RNv*7___rustc11___rdl_alloc
  .text._RNv*7___rustc13___rdl_dealloc
  .text._RNv*7___rustc13___rdl_realloc
  .text._RNvMNt*3std4timeNt*7Instant11checked_add
  .text._RNvMNt*3std4timeNt*7Instant14duration_since
  .text._RNvMNt*3std4timeNt*7Instant3now
  .text._RNvMNt*3std4timeNt*7Instant7elapsed
  .text._RNvMNtNt*3std3net3tcpNt*9TcpStream10local_addr
  .text._RNvMNtNt*3std3net3tcpNt*9TcpStream10take_error
  .text._RNvMNtNt*3std3net3tcpNt*9TcpStream11set_nodelay
  .text._RNvMNtNt*3std3net3tcpNt*9TcpStream8shutdown
  .text._RNvMNtNt*3std3net3tcpNt*9TcpStream9peer_addr
  .text._RNvMNtNtNt*3std4sync6poison7condvarNt*7Condvar10notify_all
  .text._RNvMNtNtNtNt*3std3sys3pal4unix4timeNt*8Timespec12sub_timespec
  .text._RNvMNtNtNtNt*3std3sys3pal4unix4timeNt*8Timespec3now
  .text._RNvMs0_NtNtNt*3std2os2fd5ownedNt*10*clone_to_owned
  .text._RNvMs0_NtNtNtNt*3std2os4unix3net6streamNt*10UnixStream4pair
  .text._RNvMs16_Nt*3std4pathNt*4Path10components
  .text._RNvMs16_Nt*3std4pathNt*4Path10is_symlink
  .text._RNvMs16_Nt*3std4pathNt*4Path11is_absolute
  .text._RNvMs16_Nt*3std4pathNt*4Path11to_path_buf
  .text._RNvMs16_Nt*3std4pathNt*4Path13__strip_prefix
  .text._RNvMs16_Nt*3std4pathNt*4Path5__join
  .text._RNvMs16_Nt*3std4pathNt*4Path6is_dir
  .text._RNvMs16_Nt*3std4pathNt*4Path6parent
  .text._RNvMs16_Nt*3std4pathNt*4Path7is_file
  .text._RNvMs16_Nt*3std4pathNt*4Path9file_name
  .text._RNvMs2_Nt*3std2fsNt*4File6unlock
  .text._RNvMs2_Nt*3std2fsNt*4File8metadata
  .text._RNvMs2_Nt*3std2fsNt*4File8try_lock
  .text._RNvMs3_NtNtNtNt*3std3sys3net10connection6socketNt*9TcpStream11socket_addr
  .text._RNvMs3_NtNtNtNt*3std3sys3net10connection6socketNt*9TcpStream9peer_addr
  .text._RNvMs5_Nt*3std4timeNt*10SystemTime14duration_since
  .text._RNvMs5_Nt*3std4timeNt*10SystemTime3now
  .text._RNvMs8_Nt*3std4pathNt*10Components25parse_next_component_back
  .text._RNvMs8_Nt*3std4pathNt*10Components7as_path
  .text._RNvMsC_Nt*3std2fsNt*8DirEntry4path
  .text._RNvMsC_Nt*3std2fsNt*8DirEntry9file_name
  .text._RNvMsF_Nt*3std2fsNt*10Dir*_create
  .text._RNvMs_NtNt*3std6thread6threadNt*6Thread3new
  .text._RNvMs_NtNtNt*3std2io8buffered9bufwriterINt*9*5stdio9StdoutRawE9flush_buf*
  .text._RNvMs_NtNtNt*3std2os2fd5ownedNt*7OwnedFd9try_clone
  .text._RNvMs_NtNtNt*3std3sys7process3envNt*10CommandEnv3set
  .text._RNvMs_NtNtNtNt*3std3sys7process4unix6commonNt*7Command3cwd
  .text._RNvMs_NtNtNtNt*3std3sys7process4unix6commonNt*7Command3new
  .text._RNvMsi_NtNtNt*3std3sys2fs4unixNt*4File6open_c
  .text._RNvMsi_NtNtNt*5alloc11collections5btree3mapINt*8*3std3ffi6os_str8OsStringINtNt*4core6option6Option*EE6insert*
  .text._RNvMsk_Nt*3std7processNt*7Command11get_program
  .text._RNvMsk_Nt*3std7processNt*7Command15get_current_dir
  .text._RNvMsk_Nt*3std7processNt*7Command8get_args
  .text._RNvMsl_Nt*3std2fsNt*11OpenOptions5__open
  .text._RNvMsn_Nt*5alloc4syncINt*3ArcNtNtNtNt*3std3sys2fs4unix12InnerReadDirE9drop_slow*
  .text._RNvMsr_Nt*3std4pathNt*7PathBuf3pop
  .text._RNvNt*3std2rt19lang_start_internal
  .text._RNvNt*3std3env11current_exe
  .text._RNvNt*3std3env4__var
  .text._RNvNt*3std3env7__var_os
  .text._RNvNt*3std3env7args_os
  .text._RNvNt*3std3env7vars_os
  .text._RNvNtNt*3std2io5stdio5stdin
  .text._RNvNtNt*3std2io5stdio6stdout
  .text._RNvNtNt*3std3sys2fs10remove_dir
  .text._RNvNtNt*3std3sys2fs11remove_file
  .text._RNvNtNt*3std3sys2fs12canonicalize
  .text._RNvNtNt*3std3sys2fs16symlink_metadata
  .text._RNvNtNt*3std3sys2fs8metadata
  .text._RNvNtNt*3std3sys2fs8read_dir
  .text._RNvNtNt*3std6thread7current7current
  .text._RNvNtNtNt*3std3sys2fs4unix12canonicalize
  .text._RNvNtNtNt*3std3sys2fs4unix8readlink
  .text._RNvNtNtNt*3std3sys2fs4unix9try_statx
  .text._RNvNtNtNt*3std3sys4path4unix8absolute
  .text._RNvNtNtNt*3std3sys4pipe4unix4pipe
  .text._RNvNtNtNt*3std3sys6random5linux19hashmap_random_keys
  .text._RNvNtNtNt*3std3sys6random5linux9getrandom
  .text._RNvNtNtNtNt*3std3sys12thread_local11destructors10linux_like8register
  .text._RNvNtNtNtNt*3std3sys12thread_local5guard3key6enable
  .text._RNvNtNtNtNt*3std3sys2io5error4unix17decode_error_kind
  .text._RNvNtNtNtNtNt*3std3sys3pal4unix14stack_overflow11thread_info16set_current_info
  .text._RNvNtNtNtNtNt*3std3sys3pal4unix14stack_overflow3imp12drop_handler
  .text._RNvNtNtNtNtNt*3std3sys3pal4unix14stack_overflow3imp12make_handler
  .text._RNvNvNt*3std2fs14read_to_string5inner
  .text._RNvNvNtNtNtNt*3std3sys4args4unix3imp15ARGV_INIT_ARRAY12init_wrapper
  .text._RNvXNtNtNt*3std2os4unix2fsNtNt*2fs4FileNt*7FileExt7read_at
  .text._RNvXs*Nt*3std2fsNt*7ReadDirNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text._RNvXs0_Nt*3std3envNt*6VarsOsNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text._RNvXs0_Nt*3std3envNt*6VarsOsNtNtNtNt*4core4iter6traits8iterator8Iterator9size_hint
  .text._RNvXs1Y_Nt*3std4pathNt*9ComponentNtNt*4core3cmp9PartialEq2eq
  .text._RNvXs1_NtNt*3std3net3tcpRNt*9TcpStreamNtNt*2io4Read4read
  .text._RNvXs1_NtNtNtNt*3std2os4unix3net6streamNt*10UnixStreamNtNt*2io4Read4read
  .text._RNvXs1_NtNtNtNt*3std2os4unix3net6streamNt*10UnixStreamNtNt*2io4Read8read_buf
  .text._RNvXs1b_Nt*3std4pathNt*7DisplayNtNt*4core3fmt7Display3fmt
  .text._RNvXs2_NtNt*3std3net3tcpRNt*9TcpStreamNtNt*2io5Write14write_vectored
  .text._RNvXs2_NtNt*3std3net3tcpRNt*9TcpStreamNtNt*2io5Write5write
  .text._RNvXs2_NtNtNtNtNt*3std3sys3net10connection6socket4unixNt*6SocketNtNtNtNt*2os2fd5owned4AsFd5as_fd
  .text._RNvXs3_NtNtNt*3std3sys2fd4unixNt*8FileDescNtNtNtNt*2os2fd5owned4AsFd5as_fd
  .text._RNvXs3_NtNtNtNtNt*3std3sys7process4unix6common13cstring_arrayNt*12CStringArrayNtNtNt*4core3ops4drop4Drop4drop
  .text._RNvXs_Nt*3std4timeNt*7InstantINtNtNt*4core3ops5arith3AddNtNt*4time8DurationE3add
  .text._RNvXsa_Nt*3std2fsNt*4FileNtNt*2io4Read8read_buf
  .text._RNvXsb_Nt*3std2fsNt*4FileNtNt*2io5Write5write
  .text._RNvXsb_NtNtNt*3std3sys2fs4unixNt*7ReadDirNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text._RNvXsc_NtNtNt*3std3sys2fs4unixNt*9DirStreamNtNtNt*4core3ops4drop4Drop4drop
  .text._RNvXsi_Nt*3std4pathNt*10ComponentsNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text._RNvXsj_Nt*3std4pathNt*10ComponentsNtNtNtNt*4core4iter6traits12double_ended19DoubleEndedIterator9next_back
  .text._RNvXsk_NtNtNt*5alloc11collections5btree3mapINt*4IterNtNtNt*3std3ffi6os_str8OsStringINtNt*4core6option6Option*EENtNtNtNt*4iter6traits8iterator8Iterator4next*
  .text._RNvXso_Nt*3std7processNt*11CommandArgsNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text._RNvXso_Nt*3std7processNt*11CommandArgsNtNtNtNt*4core4iter6traits8iterator8Iterator9size_hint
  .text._RNvXsq_Nt*3std7processNt*11CommandEnvsNtNtNtNt*4core4iter6traits8iterator8Iterator4next
  .text.unlikely._RINvMNtNt*3std4sync9once_lockINt*8OnceLockINtNt*14reentrant_lock13ReentrantLockINtNt*4core4cell7RefCellINtNtNtNt*2io8buffered10linewriter10LineWriterNtNt*5stdio9StdoutRawEEEE10initializeNCINv*11get_or_initNCNv*6stdout0E0zE*
  .text.unlikely._RINvMNtNt*3std4sync9once_lockINt*8OnceLockINtNtNt*6poison5mutex5MutexINtNtNtNt*2io8buffered9bufreader9*5stdio8StdinRawEEE10initializeNCINv*11get_or_initNCNv*5stdin0E0zE*
  .text.unlikely._RINvNvMs2_Nt*5alloc7raw_vecINt*11RawVecInnerpE7reserve21do_reserve_and_handleNtNt*5alloc6GlobalE*3std
  .text.unlikely._RNvMs0_NtNtNtNt*3std3sys4sync4once5futexNt*4Once4call
  .text.unlikely._RNvMs3_Nt*5alloc7raw_vecINt*6RawVecINtNt*3vec3VechEE8grow_one*3std
  .text.unlikely._RNvMs3_Nt*5alloc7raw_vecINt*6RawVecINtNt*9addr2line8function15InlinedFunctionINtNtNt*5gimli4read12endian_slice11EndianSliceNtNt*9endianity12LittleEndianEEE8grow_one*3std
  .text.unlikely._RNvMs3_Nt*5alloc7raw_vecINt*6RawVecTOhFUKC*EuENtNt*3std5alloc6SystemE8grow_one*
  .text.unlikely._RNvMs4_Nt*5alloc7raw_vecINt*11RawVecInnerNtNt*3std5alloc6SystemE11finish_grow*
  .text.unlikely._RNvMs4_Nt*5alloc7raw_vecINt*11RawVecInnerNtNt*3std5alloc6SystemE14grow_amortized*
  .text.unlikely._RNvMs4_Nt*5alloc7raw_vecNt*11RawVecInner11finish_grow*3std
  .text.unlikely._RNvNtNt*3std6thread7current12init_current )
*.std_detect.*-cgu.*( .text._RNvNtNtNt*4core9core_arch3x865xsave7__xgetbv
  .text.unlikely._RNvNtNt*10std_detect6detect5cache21detect_and_initialize )
*.strsim.*-cgu.*( .text._ZN4core3ptr25swap_nonoverlapping_bytes26swap_nonoverlapping_chunks17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h* )
*.tempfile.*-cgu.*( .text._ZN3std2fs11OpenOptions4open17h*
  .text._ZN3std2io5Write9write_all17h*
  .text._ZN3std4path4Path4join17h* )
*.tokio.*-cgu.*( .text._RNvXs2_NtNt*3std4hash6randomNt*13DefaultHasherNtNt*4core4hash6Hasher5write.llvm.2979710058190161515
  .text._ZN109_$LT$tokio..util..linked_list..DrainFilter$LT$L$C$F$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN111_$LT$tokio..runtime..context..scoped..Scoped$LT$T$GT$..set..Reset$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN3std4sync6poison5mutex14Mutex$LT$T$GT$4lock17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr103drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..sync..batch_semaphore..Waitlist$GT$$GT$17h*
  .text._ZN4core3ptr105drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..runtime..blocking..sharded..Shard$GT$$GT$17h*
  .text._ZN4core3ptr106drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..runtime..io..scheduled_io..Waiters$GT$$GT$17h*
  .text._ZN4core3ptr108drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..runtime..blocking..pool..LockedInner$GT$$GT$17h*
  .text._ZN4core3ptr109drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..runtime..io..registration_set..Synced$GT$$GT$17h*
  .text._ZN4core3ptr118drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$core..option..Option$LT$std..thread..id..ThreadId$GT$$GT$$GT$17h*
  .text._ZN4core3ptr121drop_in_place$LT$core..option..Option$LT$alloc..boxed..Box$LT$tokio..runtime..scheduler..current_thread..Core$GT$$GT$$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$alloc..string..String$GT$$GT$17h*
  .text._ZN4core3ptr70drop_in_place$LT$core..option..Option$LT$tokio..runtime..Timer$GT$$GT$17h*
  .text._ZN4core3ptr73drop_in_place$LT$tokio..runtime..scheduler..current_thread..CoreGuard$GT$17h*
  .text._ZN4core3ptr92drop_in_place$LT$std..sync..poison..mutex..MutexGuard$LT$tokio..util..rand..FastRand$GT$$GT$17h*
  .text._ZN4core4hash11BuildHasher8hash_one17h*
  .text._ZN4core4sync6atomic28atomic_compare_exchange_weak17h*
  .text._ZN5alloc11collections9vec_deque21VecDeque$LT$T$C$A$GT$12slice_ranges17h*
  .text._ZN5alloc11collections9vec_deque21VecDeque$LT$T$C$A$GT$13push_back_mut17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$14extend_trusted17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16into_boxed_slice17h*
  .text._ZN5alloc4sync16Arc$LT$T$C$A$GT$9drop_slow17h*
  .text._ZN5tokio2io12poll_evented20PollEvented$LT$E$GT$3new17h*
  .text._ZN5tokio2io12poll_evented20PollEvented$LT$E$GT$9poll_read17h*
  .text._ZN5tokio2io8interest8Interest6to_mio17h*
  .text._ZN5tokio3net3tcp6socket9TcpSocket15from_std_stream17h*
  .text._ZN5tokio3net3tcp6stream9TcpStream10local_addr17h*
  .text._ZN5tokio3net3tcp6stream9TcpStream11set_nodelay17h*
  .text._ZN5tokio3net3tcp6stream9TcpStream12shutdown_std17h*
  .text._ZN5tokio3net3tcp6stream9TcpStream3new17h*
  .text._ZN5tokio3net3tcp6stream9TcpStream9peer_addr17h*
  .text._ZN5tokio4loom3std11unsafe_cell19UnsafeCell$LT$T$GT$3new17h*
  .text._ZN5tokio4loom3std12atomic_usize11AtomicUsize12fetch_update17h*
  .text._ZN5tokio4loom3std12atomic_usize11AtomicUsize3new17h*
  .text._ZN5tokio4sync4task12atomic_waker11AtomicWaker10take_waker17h*
  .text._ZN5tokio4sync4task12atomic_waker11AtomicWaker15register_by_ref17h*
  .text._ZN5tokio4sync4task12atomic_waker11AtomicWaker3new17h*
  .text._ZN5tokio4sync4task12atomic_waker11AtomicWaker4wake17h*
  .text._ZN5tokio4sync5watch5state11AtomicState10set_closed17h*
  .text._ZN5tokio4sync6notify11NotifyGuard14notify_waiters17h*
  .text._ZN5tokio4sync6notify6Notify14notify_waiters17h*
  .text._ZN5tokio4sync6notify6Notify20notify_with_strategy17h*
  .text._ZN5tokio4sync6notify6Notify3new17h*
  .text._ZN5tokio4sync7oneshot14Inner$LT$T$GT$8complete17h*
  .text._ZN5tokio4sync7oneshot14Inner$LT$T$GT$9poll_recv17h*
  .text._ZN5tokio4sync7oneshot4Task8set_task17h*
  .text._ZN5tokio4sync7oneshot4Task9drop_task17h*
  .text._ZN5tokio4sync7oneshot4Task9take_task17h*
  .text._ZN5tokio4sync7oneshot4Task9will_wake17h*
  .text._ZN5tokio4sync7oneshot4Task9with_task17h*
  .text._ZN5tokio4sync7oneshot5State10set_closed17h*
  .text._ZN5tokio4sync7oneshot5State11set_rx_task17h*
  .text._ZN5tokio4sync7oneshot5State11set_tx_task17h*
  .text._ZN5tokio4sync7oneshot5State12set_complete17h*
  .text._ZN5tokio4sync7oneshot5State4load17h*
  .text._ZN5tokio4sync7oneshot7channel17h*
  .text._ZN5tokio4sync7oneshot8mut_load17h*
  .text._ZN5tokio4task4coop16RestoreOnPending13made_progress17h*
  .text._ZN5tokio4task4coop16RestoreOnPending3new17h*
  .text._ZN5tokio4time5sleep5Sleep11new_timeout17h*
  .text._ZN5tokio4time7instant7Instant11checked_add17h*
  .text._ZN5tokio4time7instant7Instant3now17h*
  .text._ZN5tokio4time7timeout10poll_delay17h*
  .text._ZN5tokio4util11linked_list17Pointers$LT$T$GT$8set_next17h*
  .text._ZN5tokio4util11linked_list17Pointers$LT$T$GT$8set_prev17h*
  .text._ZN5tokio4util11linked_list19LinkedList$LT$L$GT$10push_front17h*
  .text._ZN5tokio4util11linked_list19LinkedList$LT$L$GT$6remove17h*
  .text._ZN5tokio4util11linked_list19LinkedList$LT$L$GT$8pop_back17h*
  .text._ZN5tokio4util12sharded_list20ShardedList$LT$L$GT$6remove17h*
  .text._ZN5tokio4util12sharded_list20ShardedList$LT$L$GT$8pop_back17h*
  .text._ZN5tokio4util14metric_atomics15MetricAtomicU643add17h*
  .text._ZN5tokio4util14metric_atomics17MetricAtomicUsize9increment17h*
  .text._ZN5tokio4util3bit4Pack4pack17h*
  .text._ZN5tokio4util4rand2rt16RngSeedGenerator9next_seed17h*
  .text._ZN5tokio4util4rand2rt45_$LT$impl$u20$tokio..util..rand..FastRand$GT$12replace_seed17h*
  .text._ZN5tokio4util4rand7RngSeed3new17h*
  .text._ZN5tokio4util5trace9SpawnMeta11new_unnamed17h*
  .text._ZN5tokio7runtime10task_hooks9TaskHooks5spawn17h*
  .text._ZN5tokio7runtime2io12registration12Registration10deregister17h*
  .text._ZN5tokio7runtime2io12registration12Registration10poll_ready17h*
  .text._ZN5tokio7runtime2io12registration12Registration16poll_write_ready17h*
  .text._ZN5tokio7runtime2io12registration12Registration28new_with_interest_and_handle17h*
  .text._ZN5tokio7runtime2io12registration12Registration7poll_io17h*
  .text._ZN5tokio7runtime2io12scheduled_io11ScheduledIo12clear_wakers17h*
  .text._ZN5tokio7runtime2io12scheduled_io11ScheduledIo14poll_readiness17h*
  .text._ZN5tokio7runtime2io12scheduled_io11ScheduledIo4wake17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet10deregister17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet3new17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet6remove17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet7release17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet8allocate17h*
  .text._ZN5tokio7runtime2io16registration_set15RegistrationSet8shutdown17h*
  .text._ZN5tokio7runtime2io6driver6Driver12park_timeout17h*
  .text._ZN5tokio7runtime2io6driver6Driver3new17h*
  .text._ZN5tokio7runtime2io6driver6Driver4park17h*
  .text._ZN5tokio7runtime2io6driver6Driver4turn17h*
  .text._ZN5tokio7runtime2io6driver6Driver8shutdown17h*
  .text._ZN5tokio7runtime2io6driver6Handle10add_source17h*
  .text._ZN5tokio7runtime2io6driver6Handle17deregister_source17h*
  .text._ZN5tokio7runtime4park10ParkThread3new17h*
  .text._ZN5tokio7runtime4park10drop_waker17h*
  .text._ZN5tokio7runtime4park16CachedParkThread5waker17h*
  .text._ZN5tokio7runtime4park16CachedParkThread8block_on17h*
  .text._ZN5tokio7runtime4task13Task$LT$S$GT$6header17h*
  .text._ZN5tokio7runtime4task13Task$LT$S$GT$8from_raw17h*
  .text._ZN5tokio7runtime4task2id2Id4next17h*
  .text._ZN5tokio7runtime4task2id2Id6as_u6417h*
  .text._ZN5tokio7runtime4task3raw7RawTask21drop_join_handle_slow17h*
  .text._ZN5tokio7runtime4task3raw7RawTask5state17h*
  .text._ZN5tokio7runtime4task3raw7RawTask6header17h*
  .text._ZN5tokio7runtime4task4core11TaskIdGuard5enter17h*
  .text._ZN5tokio7runtime4task4core17Cell$LT$T$C$S$GT$3new10new_header17h*
  .text._ZN5tokio7runtime4task4core6Header12set_owner_id17h*
  .text._ZN5tokio7runtime4task4core7Trailer3new17h*
  .text._ZN5tokio7runtime4task4core7Trailer9set_waker17h*
  .text._ZN5tokio7runtime4task4list19OwnedTasks$LT$S$GT$22close_and_shutdown_all17h*
  .text._ZN5tokio7runtime4task4list19OwnedTasks$LT$S$GT$6remove17h*
  .text._ZN5tokio7runtime4task5state5State14set_join_waker17h*
  .text._ZN5tokio7runtime4task5state5State18transition_to_idle17h*
  .text._ZN5tokio7runtime4task5state5State21drop_join_handle_fast17h*
  .text._ZN5tokio7runtime4task5state5State21transition_to_running17h*
  .text._ZN5tokio7runtime4task5state5State22transition_to_complete17h*
  .text._ZN5tokio7runtime4task5state5State22transition_to_terminal17h*
  .text._ZN5tokio7runtime4task5state5State26unset_waker_after_complete17h*
  .text._ZN5tokio7runtime4task5state5State29transition_to_notified_by_ref17h*
  .text._ZN5tokio7runtime4task5state5State29transition_to_notified_by_val17h*
  .text._ZN5tokio7runtime4task5state5State33transition_to_join_handle_dropped17h*
  .text._ZN5tokio7runtime4task5state5State3new17h*
  .text._ZN5tokio7runtime4task5state5State7ref_dec17h*
  .text._ZN5tokio7runtime4task5waker10drop_waker17h*
  .text._ZN5tokio7runtime4task5waker11clone_waker17h*
  .text._ZN5tokio7runtime4task5waker11wake_by_ref17h*
  .text._ZN5tokio7runtime4task5waker11wake_by_val17h*
  .text._ZN5tokio7runtime4task5waker9raw_waker17h*
  .text._ZN5tokio7runtime4task7harness14set_join_waker17h*
  .text._ZN5tokio7runtime4task7harness15can_read_output17h*
  .text._ZN5tokio7runtime4task7harness52_$LT$impl$u20$tokio..runtime..task..raw..RawTask$GT$11wake_by_val17h*
  .text._ZN5tokio7runtime4task7harness52_$LT$impl$u20$tokio..runtime..task..raw..RawTask$GT$14drop_reference17h*
  .text._ZN5tokio7runtime4task7harness9wake_join17h*
  .text._ZN5tokio7runtime4time54_$LT$impl$u20$tokio..runtime..time..handle..Handle$GT$10reregister17h*
  .text._ZN5tokio7runtime4time54_$LT$impl$u20$tokio..runtime..time..handle..Handle$GT$12next_timeout17h*
  .text._ZN5tokio7runtime4time54_$LT$impl$u20$tokio..runtime..time..handle..Handle$GT$15process_at_time17h*
  .text._ZN5tokio7runtime4time5entry10TimerEntry12poll_elapsed17h*
  .text._ZN5tokio7runtime4time5entry10TimerEntry4init17h*
  .text._ZN5tokio7runtime4time5entry1_91_$LT$impl$u20$core..ops..drop..Drop$u20$for$u20$tokio..runtime..time..entry..TimerEntry$GT$4drop17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel11set_elapsed17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel15next_expiration17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel3new17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel4poll17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel6insert17h*
  .text._ZN5tokio7runtime4time5wheel5Wheel6remove17h*
  .text._ZN5tokio7runtime4time5wheel5level5Level12remove_entry17h*
  .text._ZN5tokio7runtime4time5wheel5level5Level15next_expiration17h*
  .text._ZN5tokio7runtime4time6Driver13park_internal17h*
  .text._ZN5tokio7runtime4time6Driver8shutdown17h*
  .text._ZN5tokio7runtime4time6source10TimeSource16deadline_to_tick17h*
  .text._ZN5tokio7runtime4time6source10TimeSource19duration_until_tick17h*
  .text._ZN5tokio7runtime4time6source10TimeSource3now17h*
  .text._ZN5tokio7runtime6driver6Driver12park_timeout17h*
  .text._ZN5tokio7runtime6driver6Driver3new17h*
  .text._ZN5tokio7runtime6driver6Driver4park17h*
  .text._ZN5tokio7runtime6driver6Driver8shutdown17h*
  .text._ZN5tokio7runtime6driver7IoStack12park_timeout17h*
  .text._ZN5tokio7runtime6driver7IoStack4park17h*
  .text._ZN5tokio7runtime6driver7IoStack8shutdown17h*
  .text._ZN5tokio7runtime6handle6Handle5enter17h*
  .text._ZN5tokio7runtime7builder7Builder10enable_all17h*
  .text._ZN5tokio7runtime7builder7Builder18new_current_thread17h*
  .text._ZN5tokio7runtime7builder7Builder39build_current_thread_runtime_components17h*
  .text._ZN5tokio7runtime7builder7Builder5build17h*
  .text._ZN5tokio7runtime7context14with_scheduler17h*
  .text._ZN5tokio7runtime7context19set_current_task_id17h*
  .text._ZN5tokio7runtime7context6budget17h*
  .text._ZN5tokio7runtime7context6scoped15Scoped$LT$T$GT$3set17h*
  .text._ZN5tokio7runtime7context7current12with_current17h*
  .text._ZN5tokio7runtime7context7current15try_set_current17h*
  .text._ZN5tokio7runtime7context7current50_$LT$impl$u20$tokio..runtime..context..Context$GT$11set_current17h*
  .text._ZN5tokio7runtime7context8blocking25try_enter_blocking_region17h*
  .text._ZN5tokio7runtime7metrics5batch12MetricsBatch30end_processing_scheduled_tasks17h*
  .text._ZN5tokio7runtime7metrics5batch12MetricsBatch32start_processing_scheduled_tasks17h*
  .text._ZN5tokio7runtime7metrics6worker13WorkerMetrics13set_thread_id17h*
  .text._ZN5tokio7runtime7runtime7Runtime5enter17h*
  .text._ZN5tokio7runtime8blocking4pool12BlockingPool3new17h*
  .text._ZN5tokio7runtime8blocking4pool12BlockingPool8shutdown17h*
  .text._ZN5tokio7runtime8blocking4pool21ThreadManagementState14begin_shutdown17h*
  .text._ZN5tokio7runtime8blocking8shutdown7channel17h*
  .text._ZN5tokio7runtime8blocking8shutdown8Receiver4wait17h*
  .text._ZN5tokio7runtime9scheduler14current_thread10drop_waker17h*
  .text._ZN5tokio7runtime9scheduler14current_thread11clone_waker17h*
  .text._ZN5tokio7runtime9scheduler14current_thread11wake_by_ref17h*
  .text._ZN5tokio7runtime9scheduler14current_thread11wake_by_val17h*
  .text._ZN5tokio7runtime9scheduler14current_thread134_$LT$impl$u20$tokio..runtime..task..Schedule$u20$for$u20$alloc..sync..Arc$LT$tokio..runtime..scheduler..current_thread..Handle$GT$$GT$5hooks17h*
  .text._ZN5tokio7runtime9scheduler14current_thread134_$LT$impl$u20$tokio..runtime..task..Schedule$u20$for$u20$alloc..sync..Arc$LT$tokio..runtime..scheduler..current_thread..Handle$GT$$GT$7release17h*
  .text._ZN5tokio7runtime9scheduler14current_thread134_$LT$impl$u20$tokio..runtime..task..Schedule$u20$for$u20$alloc..sync..Arc$LT$tokio..runtime..scheduler..current_thread..Handle$GT$$GT$8schedule17h*
  .text._ZN5tokio7runtime9scheduler14current_thread13CurrentThread8shutdown17h*
  .text._ZN5tokio7runtime9scheduler14current_thread13CurrentThread9take_core17h*
  .text._ZN5tokio7runtime9scheduler14current_thread4Core4tick17h*
  .text._ZN5tokio7runtime9scheduler14current_thread4Core9next_task17h*
  .text._ZN5tokio7runtime9scheduler14current_thread6Handle11reset_woken17h*
  .text._ZN5tokio7runtime9scheduler14current_thread6Handle9waker_ref17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context13park_internal17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context16has_pending_work17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context4park17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context5enter17h*
  .text._ZN5tokio7runtime9scheduler14current_thread7Context8run_task17h*
  .text._ZN5tokio7runtime9scheduler14current_thread9CoreGuard5enter17h*
  .text._ZN5tokio7runtime9scheduler14current_thread9shutdown217h*
  .text._ZN5tokio7runtime9scheduler5defer5Defer4wake17h*
  .text._ZN5tokio7runtime9scheduler6Handle14seed_generator17h*
  .text._ZN5tokio7runtime9scheduler6Handle7current17h*
  .text._ZN5tokio7runtime9scheduler6inject15Inject$LT$T$GT$3pop17h*
  .text._ZN5tokio7runtime9scheduler6inject15Inject$LT$T$GT$4push17h*
  .text._ZN5tokio7runtime9scheduler6inject15Inject$LT$T$GT$5close17h*
  .text._ZN5tokio7runtime9scheduler6inject6shared15Shared$LT$T$GT$3pop17h*
  .text._ZN5tokio7runtime9scheduler6inject6shared15Shared$LT$T$GT$4push17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN71_$LT$tokio..util..wake..WakerRef$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN72_$LT$alloc..sync..Weak$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN74_$LT$tokio..runtime..runtime..Runtime$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN74_$LT$tokio..time..sleep..Sleep$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$tokio..runtime..task..Task$LT$S$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$tokio..task..coop..RestoreOnPending$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN78_$LT$tokio..sync..oneshot..Inner$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN81_$LT$tokio..runtime..task..core..TaskIdGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN81_$LT$tokio..sync..oneshot..Receiver$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN82_$LT$hashbrown..raw..RawIntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN84_$LT$tokio..task..coop..with_budget..ResetGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN86_$LT$tokio..runtime..blocking..pool..BlockingPool$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN86_$LT$tokio..runtime..task..Task$LT$S$GT$$u20$as$u20$tokio..util..linked_list..Link$GT$8pointers17h*
  .text._ZN87_$LT$tokio..io..poll_evented..PollEvented$LT$E$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN87_$LT$tokio..loom..std..atomic_usize..AtomicUsize$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN87_$LT$tokio..net..tcp..stream..TcpStream$u20$as$u20$tokio..io..async_read..AsyncRead$GT$9poll_read17h*
  .text._ZN87_$LT$tokio..util..atomic_cell..AtomicCell$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$tokio..runtime..io..registration..Registration$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN88_$LT$tokio..sync..oneshot..Receiver$LT$T$GT$$u20$as$u20$core..future..future..Future$GT$4poll17h*
  .text._ZN89_$LT$tokio..io..poll_evented..PollEvented$LT$E$GT$$u20$as$u20$core..ops..deref..Deref$GT$5deref17h*
  .text._ZN89_$LT$tokio..net..tcp..stream..TcpStream$u20$as$u20$tokio..io..async_write..AsyncWrite$GT$13poll_shutdown17h*
  .text._ZN89_$LT$tokio..net..tcp..stream..TcpStream$u20$as$u20$tokio..io..async_write..AsyncWrite$GT$19poll_write_vectored17h*
  .text._ZN91_$LT$tokio..runtime..context..current..SetCurrentGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN93_$LT$tokio..runtime..context..runtime..EnterRuntimeGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$alloc..collections..vec_deque..VecDeque$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$tokio..runtime..scheduler..current_thread..CoreGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$tokio..runtime..scheduler..inject..pop..Pop$LT$T$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$tokio..runtime..task..harness..wake_join..UnsetWaker$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN94_$LT$tokio..sync..mpsc..unbounded..Semaphore$u20$as$u20$tokio..sync..mpsc..chan..Semaphore$GT$10add_permit17h*
  .text._ZN96_$LT$tokio..runtime..scheduler..current_thread..DriverGuard$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN98_$LT$tokio..runtime..task..Task$LT$S$GT$$u20$as$u20$tokio..util..sharded_list..ShardedListItem$GT$12get_shard_id17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9hashbrown3raw13RawTableInner17new_uninitialized17h*
  .text._ZN9hashbrown3raw16RawIter$LT$T$GT$13drop_elements17h*
  .text.unlikely._ZN3std3sys12thread_local6native4lazy20Storage$LT$T$C$D$GT$16get_or_init_slow17h* )
*.toml.*-cgu.*( .text._ZN101_$LT$indexmap..map..iter..IntoIter$LT$K$C$V$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN10serde_core2de5value101_$LT$impl$u20$serde_core..de..IntoDeserializer$LT$E$GT$$u20$for$u20$alloc..borrow..Cow$LT$str$GT$$GT$17into_deserializer17h*
  .text._ZN13serde_spanned7spanned16Spanned$LT$T$GT$4span17h*
  .text._ZN289_$LT$toml..de..deserializer..Deserializer$u20$as$u20$core..convert..From$LT$serde_spanned..spanned..Spanned$LT$toml..map..Map$LT$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$C$serde_spanned..spanned..Spanned$LT$toml..de..parser..devalue..DeValue$GT$$GT$$GT$$GT$$GT$4from17h*
  .text._ZN3std6thread5local17LocalKey$LT$T$GT$4with17h*
  .text._ZN4core3ops8function6FnOnce9call_once17h*
  .text._ZN4core3ptr187drop_in_place$LT$toml..map..Map$LT$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$C$serde_spanned..spanned..Spanned$LT$toml..de..parser..devalue..DeValue$GT$$GT$$GT$17h*
  .text._ZN4core3ptr201drop_in_place$LT$core..option..Option$LT$$LP$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$C$serde_spanned..spanned..Spanned$LT$toml..de..parser..devalue..DeValue$GT$$RP$$GT$$GT$17h*
  .text._ZN4core3ptr221drop_in_place$LT$hashbrown..scopeguard..ScopeGuard$LT$hashbrown..raw..RawTableInner$C$hashbrown..raw..RawTableInner..prepare_resize$LT$allocator_api2..stable..alloc..global..Global$GT$..$u7b$$u7b$closure$u7d$$u7d$$GT$$GT$17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3ptr88drop_in_place$LT$core..option..Option$LT$toml..de..parser..document..TableHeader$GT$$GT$17h*
  .text._ZN4core4hash11BuildHasher8hash_one17h*
  .text._ZN4toml2de12deserializer12Deserializer13into_table_de17h*
  .text._ZN4toml2de12deserializer5array14ArraySeqAccess3new17h*
  .text._ZN4toml2de12deserializer5table14TableMapAccess3new17h*
  .text._ZN4toml2de6parser14parse_document17h*
  .text._ZN4toml2de6parser3key5State9close_key17h*
  .text._ZN4toml2de6parser3key6on_key17h*
  .text._ZN4toml2de6parser5array8on_array17h*
  .text._ZN4toml2de6parser5value5value17h*
  .text._ZN4toml2de6parser5value9on_scalar17h*
  .text._ZN4toml2de6parser7detable184_$LT$impl$u20$toml..map..Map$LT$serde_spanned..spanned..Spanned$LT$alloc..borrow..Cow$LT$str$GT$$GT$$C$serde_spanned..spanned..Spanned$LT$toml..de..parser..devalue..DeValue$GT$$GT$$GT$5parse17h*
  .text._ZN4toml2de6parser7devalue9DeInteger6as_str17h*
  .text._ZN4toml2de6parser7devalue9DeInteger6to_i6417h*
  .text._ZN4toml2de6parser8document12descend_path17h*
  .text._ZN4toml2de6parser8document5State12finish_table17h*
  .text._ZN4toml3map16Map$LT$K$C$V$GT$5entry17h*
  .text._ZN53_$LT$T$u20$as$u20$core..slice..cmp..SliceContains$GT$14slice_contains17h*
  .text._ZN5alloc11collections5btree4node12slice_insert17h*
  .text._ZN5alloc3str17join_generic_copy17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$17try_reserve_exact17h*
  .text._ZN5alloc5slice29_$LT$impl$u20$$u5b$T$u5d$$GT$4join17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$10grow_exact17h*
  .text._ZN66_$LT$alloc..borrow..Cow$LT$B$GT$$u20$as$u20$core..clone..Clone$GT$5clone17h*
  .text._ZN70_$LT$alloc..borrow..Cow$LT$B$GT$$u20$as$u20$core..default..Default$GT$7default17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN71_$LT$core..hash..sip..Hasher$LT$S$GT$$u20$as$u20$core..hash..Hasher$GT$5write17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN80_$LT$serde_core..de..impls..StringVisitor$u20$as$u20$serde_core..de..Visitor$GT$9visit_str17h*
  .text._ZN86_$LT$alloc..vec..into_iter..IntoIter$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$12get_index_of17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$17shift_remove_full17h*
  .text._ZN8indexmap3map25IndexMap$LT$K$C$V$C$S$GT$3get17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$10push_entry17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$11insert_full17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$12get_index_of17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$13insert_unique17h*
  .text._ZN8indexmap5inner17Core$LT$K$C$V$GT$17shift_remove_full17h*
  .text._ZN8indexmap5inner5entry58_$LT$impl$u20$indexmap..map..entry..Entry$LT$K$C$V$GT$$GT$3new17h*
  .text._ZN91_$LT$toml..de..deserializer..array..ArraySeqAccess$u20$as$u20$serde_core..de..SeqAccess$GT$9size_hint17h*
  .text._ZN91_$LT$toml..de..deserializer..table..TableMapAccess$u20$as$u20$serde_core..de..MapAccess$GT$13next_key_seed17h*
  .text._ZN9hashbrown3raw13RawTableInner16drop_inner_table17h*
  .text._ZN9hashbrown3raw13RawTableInner22fallible_with_capacity17h*
  .text._ZN9hashbrown5table22HashTable$LT$T$C$A$GT$13insert_unique17h*
  .text._ZN9hashbrown5table22HashTable$LT$T$C$A$GT$4find17h*
  .text.unlikely._ZN3std3sys12thread_local6native4lazy20Storage$LT$T$C$D$GT$16get_or_init_slow17h*
  .text.unlikely._ZN9hashbrown3raw21RawTable$LT$T$C$A$GT$14reserve_rehash17h* )
*.toml_datetime.*-cgu.*( .text._ZN13toml_datetime2de11is_datetime17h* )
*.toml_parser.*-cgu.*( .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10array_open17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10simple_key17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10whitespace17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11array_close17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11key_val_sep17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$14std_table_open17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$15std_table_close17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$6scalar17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7key_sep17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7newline17h*
  .text._ZN104_$LT$toml_parser..parser..event..RecursionGuard$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$9value_sep17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10array_open17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10simple_key17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10whitespace17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11array_close17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11key_val_sep17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$14std_table_open17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$15std_table_close17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$6scalar17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7key_sep17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7newline17h*
  .text._ZN108_$LT$toml_parser..parser..event..ValidateWhitespace$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$9value_sep17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10array_open17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10simple_key17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$10whitespace17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11array_close17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$11key_val_sep17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$14std_table_open17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$15std_table_close17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$6scalar17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7key_sep17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$7newline17h*
  .text._ZN118_$LT$alloc..vec..Vec$LT$toml_parser..parser..event..Event$GT$$u20$as$u20$toml_parser..parser..event..EventReceiver$GT$9value_sep17h*
  .text._ZN11toml_parser5lexer14lex_ascii_char17h*
  .text._ZN11toml_parser5lexer14lex_whitespace17h*
  .text._ZN11toml_parser5lexer5Lexer3new17h*
  .text._ZN11toml_parser5lexer5Lexer8into_vec17h*
  .text._ZN11toml_parser6parser8document12opt_dot_keys17h*
  .text._ZN11toml_parser6parser8document13on_array_open17h*
  .text._ZN11toml_parser6parser8document14parse_document17h*
  .text._ZN11toml_parser6parser8document17on_expression_key17h*
  .text._ZN11toml_parser6parser8document18ws_comment_newline17h*
  .text._ZN11toml_parser6parser8document25on_expression_key_val_sep17h*
  .text._ZN11toml_parser6parser8document3eof17h*
  .text._ZN11toml_parser6parser8document3key17h*
  .text._ZN11toml_parser6parser8document5value17h*
  .text._ZN11toml_parser6parser8document9on_scalar17h*
  .text._ZN11toml_parser6source3Raw10decode_key17h*
  .text._ZN11toml_parser6source3Raw13decode_scalar17h*
  .text._ZN11toml_parser6source3Raw14decode_newline17h*
  .text._ZN11toml_parser6source4Span6append17h*
  .text._ZN11toml_parser6source6Source11get_raw_str17h*
  .text._ZN11toml_parser6source6Source3lex17h*
  .text._ZN11toml_parser7decoder6scalar22decode_unquoted_scalar17h*
  .text._ZN11toml_parser7decoder6scalar22ensure_no_leading_zero17h*
  .text._ZN11toml_parser7decoder6scalar23decode_float_or_integer17h*
  .text._ZN11toml_parser7decoder6scalar35decode_datetime_or_float_or_integer17h*
  .text._ZN11toml_parser7decoder6string15basic_unescaped17h*
  .text._ZN11toml_parser7decoder6string19decode_basic_string17h*
  .text._ZN11toml_parser7decoder6string19decode_unquoted_key17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12strip_prefix17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12strip_suffix17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16extend_desugared17h*
  .text._ZN84_$LT$toml_parser..lexer..Lexer$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN85_$LT$alloc..borrow..Cow$LT$str$GT$$u20$as$u20$toml_parser..decoder..StringBuilder$GT$5clear17h*
  .text._ZN85_$LT$alloc..borrow..Cow$LT$str$GT$$u20$as$u20$toml_parser..decoder..StringBuilder$GT$8push_str17h*
  .text._ZN86_$LT$toml_parser..parser..event..Event$u20$as$u20$toml_parser..source..SourceIndex$GT$3get17h*
  .text._ZN90_$LT$$RF$toml_parser..parser..event..Event$u20$as$u20$toml_parser..source..SourceIndex$GT$3get17h* )
*.tower_http.*-cgu.*( .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h* )
*.url.*-cgu.*( .text._RNvXsZ_Nt*5alloc6stringNt*6StringNtNt*4core3fmt5Write9write_str.llvm.13207561749817397878
  .text._ZN111_$LT$alloc..vec..Vec$LT$T$GT$$u20$as$u20$alloc..vec..spec_from_iter_nested..SpecFromIterNested$LT$T$C$I$GT$$GT$9from_iter17h*
  .text._ZN123_$LT$url..host..HostInternal$u20$as$u20$core..convert..From$LT$url..host..Host$LT$alloc..borrow..Cow$LT$str$GT$$GT$$GT$$GT$4from17h*
  .text._ZN3url12ParseOptions5parse17h*
  .text._ZN3url3Url4host17h*
  .text._ZN3url3Url5query17h*
  .text._ZN3url3Url8fragment17h*
  .text._ZN3url3Url8host_str17h*
  .text._ZN3url3Url8password17h*
  .text._ZN3url3Url8username17h*
  .text._ZN3url4host16parse_ipv4number17h*
  .text._ZN3url4host41Host$LT$alloc..borrow..Cow$LT$str$GT$$GT$9parse_cow17h*
  .text._ZN3url6parser12default_port17h*
  .text._ZN3url6parser6Parser10parse_host17h*
  .text._ZN3url6parser6Parser10parse_path12push_pending17h*
  .text._ZN3url6parser6Parser10parse_path17h*
  .text._ZN3url6parser6Parser12parse_scheme17h*
  .text._ZN3url6parser6Parser16parse_path_start17h*
  .text._ZN3url6parser6Parser18after_double_slash17h*
  .text._ZN3url6parser6Parser23with_query_and_fragment17h*
  .text._ZN3url6parser6Parser24parse_query_and_fragment17h*
  .text._ZN3url6parser6Parser9parse_url17h*
  .text._ZN4core3ptr50drop_in_place$LT$alloc..borrow..Cow$LT$str$GT$$GT$17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$11starts_with17h*
  .text._ZN4core3str21_$LT$impl$u20$str$GT$12trim_matches17h*
  .text._ZN4core3str4iter22SplitInternal$LT$P$GT$9next_back17h*
  .text._ZN5alloc3vec16Vec$LT$T$C$A$GT$16extend_desugared17h*
  .text._ZN5alloc7raw_vec19RawVec$LT$T$C$A$GT$8grow_one17h*
  .text._ZN5alloc7raw_vec20RawVecInner$LT$A$GT$11try_reserve17h*
  .text._ZN63_$LT$url..host..Host$LT$S$GT$$u20$as$u20$core..fmt..Display$GT$3fmt17h*
  .text._ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN72_$LT$url..parser..SchemeType$u20$as$u20$core..convert..From$LT$T$GT$$GT$4from17h*
  .text._ZN77_$LT$alloc..raw_vec..RawVec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN77_$LT$url..parser..Input$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h*
  .text._ZN79_$LT$alloc..vec..drain..Drain$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$4drop17h*
  .text._ZN90_$LT$core..str..iter..Split$LT$P$GT$$u20$as$u20$core..iter..traits..iterator..Iterator$GT$4next17h* )
*.want.*-cgu.*( .text._ZN4want3new17h*
  .text._ZN4want5Giver9poll_want17h*
  .text._ZN64_$LT$want..State$u20$as$u20$core..convert..From$LT$usize$GT$$GT$4from17h* )
*.which.*-cgu.*( .text._ZN3std3env6var_os17h* )
*.zeroize.*-cgu.*( .text._ZN40_$LT$str$u20$as$u20$zeroize..Zeroize$GT$7zeroize17h* )
*libc.a:_Fork.o( .text )
*libc.a:_exit.o( .text )
*libc.a:brk.o( .text )
*libc.a:bsd-_setjmp.o( .text )
*libc.a:canonicalize.o( .text )
*libc.a:clock_gettime.o( .text )
*libc.a:clone.o( .text )
*libc.a:close.o( .text )
*libc.a:close_nocancel.o( .text )
*libc.a:closedir.o( .text )
*libc.a:connect.o( .text )
*libc.a:ctype-info.o( .text )
*libc.a:cxa_atexit.o( .text )
*libc.a:dirfd.o( .text )
*libc.a:dl-debug.o( .text )
*libc.a:dl-early_allocate.o( .text )
*libc.a:dl-find_object.o( .text )
*libc.a:dl-load.o( .text )
*libc.a:dl-origin.o( .text )
*libc.a:dl-reloc.o( .text )
*libc.a:dl-support.o( .text )
*libc.a:dl-tls.o( .text )
*libc.a:dl-tls_init_tp.o( .text )
*libc.a:dl-tunables.o( .text )
*libc.a:elision-conf.o( .text )
*libc.a:epoll_create1.o( .text )
*libc.a:epoll_ctl.o( .text )
*libc.a:epoll_wait.o( .text )
*libc.a:errno-loc.o( .text )
*libc.a:eventfd.o( .text )
*libc.a:exit.o( .text )
*libc.a:fcntl64.o( .text )
*libc.a:fcntl_nocancel.o( .text )
*libc.a:filedoalloc.o( .text )
*libc.a:fileops.o( .text )
*libc.a:flock.o( .text )
*libc.a:fork.o( .text )
*libc.a:fstat64.o( .text )
*libc.a:fstatat64.o( .text )
*libc.a:genops.o( .text )
*libc.a:getauxval.o( .text )
*libc.a:getcwd.o( .text )
*libc.a:getdents64.o( .text )
*libc.a:getenv.o( .text )
*libc.a:getline.o( .text )
*libc.a:getpagesize.o( .text )
*libc.a:getpeername.o( .text )
*libc.a:getrandom.o( .text )
*libc.a:getrlimit64.o( .text )
*libc.a:getsockname.o( .text )
*libc.a:getsockopt.o( .text )
*libc.a:init-first.o( .text )
*libc.a:init-misc.o( .text )
*libc.a:iofclose.o( .text )
*libc.a:iofopen.o( .text )
*libc.a:iogetdelim.o( .text )
*libc.a:isatty.o( .text )
*libc.a:isoc99_sscanf.o( .text )
*libc.a:libc-cleanup.o( .text )
*libc.a:libc-start.o( .text )
*libc.a:libc-tls.o( .text )
*libc.a:libc_early_init.o( .text )
*libc.a:libc_sigaction.o( .text )
*libc.a:malloc.o( .text )
*libc.a:memchr-avx2.o( .text.avx )
*libc.a:memchr.o( .text )
*libc.a:memcmp-avx2-movbe.o( .text.avx )
*libc.a:memcmp.o( .text )
*libc.a:memcpy.o( .text )
*libc.a:memmove-avx-unaligned-erms.o( .text.avx )
*libc.a:memmove.o( .text )
*libc.a:mempcpy.o( .text )
*libc.a:memset-avx2-unaligned-erms.o( .text.avx )
*libc.a:memset.o( .text )
*libc.a:mkdir.o( .text )
*libc.a:mmap64.o( .text )
*libc.a:mprotect.o( .text )
*libc.a:munmap.o( .text )
*libc.a:open64.o( .text )
*libc.a:open64_nocancel.o( .text )
*libc.a:opendir.o( .text )
*libc.a:pipe2.o( .text )
*libc.a:poll.o( .text )
*libc.a:prctl.o( .text )
*libc.a:pread64.o( .text )
*libc.a:pthread_attr_destroy.o( .text )
*libc.a:pthread_attr_extension.o( .text )
*libc.a:pthread_attr_getstack.o( .text )
*libc.a:pthread_attr_init.o( .text )
*libc.a:pthread_attr_setaffinity.o( .text )
*libc.a:pthread_getaffinity.o( .text )
*libc.a:pthread_getattr_np.o( .text )
*libc.a:pthread_key_create.o( .text )
*libc.a:pthread_key_delete.o( .text )
*libc.a:pthread_mutex_conf.o( .text )
*libc.a:pthread_mutex_lock.o( .text )
*libc.a:pthread_mutex_unlock.o( .text )
*libc.a:pthread_self.o( .text )
*libc.a:pthread_setspecific.o( .text )
*libc.a:pthread_sigmask.o( .text )
*libc.a:rawmemchr-avx2.o( .text.avx )
*libc.a:rawmemchr.o( .text )
*libc.a:read.o( .text )
*libc.a:read_nocancel.o( .text )
*libc.a:readdir64.o( .text )
*libc.a:readlink.o( .text )
*libc.a:recv.o( .text )
*libc.a:register-atfork.o( .text )
*libc.a:rmdir.o( .text )
*libc.a:sbrk.o( .text )
*libc.a:send.o( .text )
*libc.a:setjmp.o( .text )
*libc.a:setsockopt.o( .text )
*libc.a:shutdown.o( .text )
*libc.a:sigaction.o( .text )
*libc.a:sigaddset.o( .text )
*libc.a:sigaltstack.o( .text )
*libc.a:sigempty.o( .text )
*libc.a:sigfillset.o( .text )
*libc.a:sigjmp.o( .text )
*libc.a:signal.o( .text )
*libc.a:signalfd.o( .text )
*libc.a:socket.o( .text )
*libc.a:socketpair.o( .text )
*libc.a:stpcpy.o( .text )
*libc.a:strcasecmp.o( .text )
*libc.a:strcasecmp_l.o( .text )
*libc.a:strchr-avx2.o( .text.avx )
*libc.a:strchr.o( .text )
*libc.a:strchrnul.o( .text )
*libc.a:strcmp.o( .text )
*libc.a:strcpy.o( .text )
*libc.a:strcspn-sse4.o( .text.sse4.2 )
*libc.a:strcspn.o( .text )
*libc.a:strdup.o( .text )
*libc.a:strlen-avx2.o( .text.avx )
*libc.a:strlen.o( .text )
*libc.a:strncase.o( .text )
*libc.a:strncase_l.o( .text )
*libc.a:strncmp-avx2.o( .text.avx )
*libc.a:strncmp.o( .text )
*libc.a:strncpy.o( .text )
*libc.a:strnlen.o( .text )
*libc.a:strops.o( .text )
*libc.a:strpbrk.o( .text )
*libc.a:strrchr-avx2.o( .text.avx )
*libc.a:strrchr.o( .text )
*libc.a:strsep.o( .text )
*libc.a:strspn.o( .text )
*libc.a:strstr-sse2-unaligned.o( .text )
*libc.a:strstr.o( .text )
*libc.a:strtoul.o( .text )
*libc.a:strtoul_l.o( .text )
*libc.a:syscall.o( .text )
*libc.a:sysconf.o( .text )
*libc.a:tcgetattr.o( .text )
*libc.a:unlink.o( .text )
*libc.a:vfscanf-internal.o( .text )
*libc.a:wcslen.o( .text )
*libc.a:wcsnlen.o( .text )
*libc.a:wmemchr.o( .text )
*libc.a:wmemset.o( .text )
*libc.a:write.o( .text )
*libc.a:writev.o( .text )
} } INSERT BEFORE .text;
